from numbermind_cp.kernels.domains cimport Domains


cdef class Bound:
    cdef Domains state
    cdef float* weights
    cdef long long* cell_weight
    cdef double* mass
    cdef double* total
    cdef double* stiffness
    cdef int* live_start
    cdef int* live_cells

    cdef int tighten(self, int sweeps) except -1 nogil
    cdef int choose(self) noexcept nogil
