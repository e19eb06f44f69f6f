cdef void dots(float* out, float* matrix, Py_ssize_t at, float* vector, Py_ssize_t height, Py_ssize_t width) noexcept nogil
cdef void combine(float* out, float* matrix, Py_ssize_t at, float* factors, Py_ssize_t height, Py_ssize_t width) noexcept nogil
cdef void whiten(float* out, Py_ssize_t at, float* vectors, Py_ssize_t height, Py_ssize_t width, float ridge, float* scratch) noexcept nogil
cdef void squared_lengths(float* out, float* vectors, Py_ssize_t height, Py_ssize_t width, float* whitener, Py_ssize_t at, float* scratch) noexcept nogil
