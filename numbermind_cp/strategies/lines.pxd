from numbermind_cp.runtime.kernel cimport Kernel


cdef class Lines(Kernel):
    cdef int directions
    cdef int* line_of
    cdef int* lengths
    cdef int* chosen
    cdef int* wins

    cdef int measure(self, int* members, int first, int size) noexcept nogil
