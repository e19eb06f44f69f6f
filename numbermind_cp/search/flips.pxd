from numbermind_cp.model.bound cimport Bound
from numbermind_cp.model.domains cimport Domains


cdef class Flips:
    cdef Bound bound
    cdef Domains state
    cdef long long slack
    cdef double log_sets
    cdef int count, free
    cdef int* cell
    cdef int* top_of
    cdef int* is_free
    cdef int* unsorted

    cdef Py_ssize_t width
    cdef float* incidence
    cdef float* is_equation
    cdef float* miss
    cdef float* mean
    cdef float* direction
    cdef float* spread
    cdef float* whitener
    cdef float* scratch
    cdef float* drift
    cdef double* chance

    cdef int gather(self, int most_free) except -1 nogil
    cdef int sharpen(self, Domains state, double softness) except -1 nogil
    cdef double log_solutions(self, Domains state) except? -1 nogil
