from numbermind_cp.runtime.kernel cimport Kernel


cdef class Symmetry(Kernel):
    cdef int guesses
    cdef int length
    cdef int symbols
    cdef int linked
    cdef int orders
    cdef int mask
    cdef int* order
    cdef int* cells
    cdef int* slots
    cdef int* keys
    cdef int* counts
    cdef long long* signature
    cdef long long* position_signature
    cdef int* image
    cdef int* taken
    cdef int* moved
    cdef int* inside
    cdef int* lowest
    cdef int found
    cdef bint regular
    cdef int* used
    cdef int* first_twin
    cdef int* next_twin
    cdef int* unnamed
    cdef int* renamed
    cdef int* plain

    cdef int orbits(self, int* members, int first, int size, int* listed, int wanted) noexcept nogil
