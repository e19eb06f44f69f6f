from numbermind_cp.runtime.kernel cimport Kernel


cdef class Domains(Kernel):
    cdef int groups, cells, rows, entries
    cdef int* group_start
    cdef int* group_of
    cdef int* row_start
    cdef int* row_cells
    cdef int* column_start
    cdef int* column_rows

    cdef int* live
    cdef int* size
    cdef int* remaining
    cdef int* low
    cdef int* high
    cdef int* reach
    cdef int open_groups

    cdef int* trail
    cdef readonly int mark

    cdef int is_slack(self, int row) noexcept nogil
    cdef int ban(self, int cell) noexcept nogil
    cdef int take(self, int cell) noexcept nogil
    cdef int replay(self, int step) noexcept nogil
    cdef int undo(self, int mark) noexcept nogil
    cdef int propagate(self) except -1 nogil
