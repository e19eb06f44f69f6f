from numbermind_cp.runtime.kernel cimport Kernel


cdef class SubsetSums:
    cdef Kernel kernel
    cdef int items, budget, matches
    cdef int* lane
    cdef int* cost
    cdef unsigned int* hash
    cdef unsigned int target
    cdef int* chosen

    cdef int* limit
    cdef int* source
    cdef float* ways
    cdef int* bucket_start
    cdef int* sizes
    cdef unsigned int* sums
    cdef unsigned int* sieve
    cdef unsigned int* kept
    cdef unsigned int* pairs
    cdef Py_ssize_t ways_room, sums_room, kept_room

    cdef double plan(self) except -1 nogil
    cdef int match(self) except -1 nogil
    cdef int unpack(self, int match) noexcept nogil
