from numbermind_cp.model.bound cimport Bound
from numbermind_cp.model.domains cimport Domains


cdef class MeetInMiddle:
    cdef Bound bound
    cdef Domains state
    cdef long long slack
    cdef int flips, unknowns, failures, resting
    cdef int* top_of
    cdef int* unsorted
    cdef int* flip_cell
    cdef int* unknown_of
    cdef int* pivot_of
    cdef unsigned int* matrix
    cdef unsigned int* factors
    cdef unsigned long long* sums
    cdef unsigned long long* sieve

    cdef int refutes(self) except -1 nogil
