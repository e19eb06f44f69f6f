from numbermind_cp.model.domains cimport Domains


cdef class MaxEntropy:
    cdef Py_ssize_t width, lanes, layers, height
    cdef float* shrink
    cdef float* incidence
    cdef float* columns
    cdef float* target
    cdef int* slot_of
    cdef int* cell_at
    cdef int* first_column
    cdef float* copies
    cdef float* weight
    cdef float* drift
    cdef float* chance
    cdef float* top
    cdef float* total
    cdef float* per_lane
    cdef float* per_column
    cdef float heaviest, slope, curvature

    cdef int gather(self, Domains state) noexcept nogil
    cdef int aim(self, float* direction) noexcept nogil
    cdef int restart(self) noexcept nogil
    cdef int move(self, float step) noexcept nogil
    cdef int measure(self) noexcept nogil
    cdef int miss(self, float* out) noexcept nogil
    cdef float widest_gap(self) noexcept nogil
