from numbermind_cp.model.domains cimport Domains
from numbermind_cp.search.flips cimport Flips


cdef class RowHash:
    cdef unsigned int* of_flip
    cdef unsigned int target
    cdef int unhashed, dependent, halvings

    cdef Py_ssize_t width
    cdef unsigned int* incidence
    cdef unsigned int* is_equation
    cdef unsigned int* change
    cdef unsigned int* missing
    cdef unsigned int* matrix
    cdef int* pivot_of
    cdef unsigned int* factors
    cdef int* unhashed_cell
    cdef int free, solved_from, patience

    cdef int choose(self, Flips flips, Domains state) except -1 nogil
    cdef int apply(self, int cell, int times) noexcept nogil
    cdef int completes(self, Domains state) noexcept nogil
