from numbermind_cp.runtime.kernel cimport Kernel


cdef class Table(Kernel):
    cdef readonly int kinds
    cdef int secrets
    cdef int guesses
    cdef int planes
    cdef Py_ssize_t spare
    cdef int columns
    cdef int width
    cdef Py_ssize_t capacity
    cdef unsigned short* replies
    cdef unsigned short* marks
    cdef int* row_of
    cdef int* column_of
    cdef int* guess_of
    cdef int* ceiling
    cdef unsigned short* gains
    cdef unsigned int* hashes
    cdef int* slots
    cdef int* source
    cdef int* starts
    cdef Table inner

    cdef unsigned short* shorts(self, buffer) except *
    cdef int scan(self, int* members, int first, int size, int block) noexcept nogil
    cdef int best_column(self, int* members, int first, int size) noexcept nogil
    cdef int narrow(self, int* members, int first, int size) except -1 nogil
    cdef int copy(self, Table outer, int* members, int first, int size) noexcept nogil
