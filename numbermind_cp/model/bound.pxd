from numbermind_cp.model.domains cimport Domains


cdef void decay(float* out, float* gaps, Py_ssize_t size) noexcept nogil


cdef class Bound:
    cdef Domains state
    cdef float* multipliers
    cdef float* kept_multipliers
    cdef int kept_levels
    cdef int* picks
    cdef double taken_share
    cdef readonly long long scale
    cdef float* shrink
    cdef long long* rounded
    cdef long long* cell_weight

    cdef int tighten(self, int effort) except -1 nogil
    cdef int fit(self, int effort) except -1 nogil
    cdef long long weigh(self) noexcept nogil
    cdef int prune(self) except -1 nogil
    cdef int choose(self, int level) except -1 nogil
    cdef int keep(self, int level) noexcept nogil
    cdef int recall(self, int level) noexcept nogil
