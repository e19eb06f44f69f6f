from numbermind_cp.model.bound cimport Bound
from numbermind_cp.model.domains cimport Domains
from numbermind_cp.search.flips cimport Flips
from numbermind_cp.search.row_hash cimport RowHash
from numbermind_cp.search.subset_sums cimport SubsetSums


cdef class MeetInMiddle:
    cdef Bound bound
    cdef Domains state
    cdef Flips flips
    cdef RowHash hashes
    cdef SubsetSums sets
    cdef float* fitted
    cdef int* item_cell
    cdef int* flipped

    cdef unsigned long long* support
    cdef unsigned long long candidates
    cdef int table_depth, table_mark

    cdef long long failed_at
    cdef int failures, resting
    cdef double spare
    cdef bint barren
    cdef readonly long long listed

    cdef int narrow(self, int depth) except -1 nogil
