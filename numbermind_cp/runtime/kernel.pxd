cdef class Kernel:
    cdef list buffers
    cdef void* blocks
    cdef object poll
    cdef readonly long long work
    cdef long long next_poll

    cdef size_t pin(self, buffer) except? 0
    cdef void* allocate(self, Py_ssize_t size) except *
    cdef int* view(self, buffer) except *
    cdef int* ints(self, Py_ssize_t size) except *
    cdef unsigned int* uints(self, Py_ssize_t size) except *
    cdef long long* longs(self, Py_ssize_t size) except *
    cdef unsigned long long* bits(self, Py_ssize_t size) except *
    cdef float* floats(self, Py_ssize_t size) except *
    cdef double* doubles(self, Py_ssize_t size) except *
    cdef int spend(self, long long work) except -1 nogil
