from numbermind_cp.runtime.kernel cimport Kernel


cdef class Domains(Kernel):
    cdef int groups, cells, rows, entries
    cdef int* group_start
    cdef int* group_of
    cdef int* row_start
    cdef int* row_cells
    cdef int* column_start
    cdef int* column_rows
    cdef bint weighted
    cdef int* row_coefficients
    cdef int* column_coefficients
    cdef int* largest
    cdef int* crowded
    cdef bint any_crowded

    cdef int* live
    cdef int* size
    cdef int* remaining
    cdef int* low
    cdef int* high
    cdef int* reach
    cdef int open_groups

    cdef int floor, ceiling, widest, touched
    cdef int* touched_groups
    cdef int* group_count
    cdef int* group_floor
    cdef int* group_ceiling
    cdef int* coefficient_of

    cdef int* trail
    cdef readonly int mark

    cdef int is_slack(self, int row) noexcept nogil
    cdef int span(self, int row) noexcept nogil
    cdef int ban(self, int cell) noexcept nogil
    cdef int take(self, int cell) noexcept nogil
    cdef int replay(self, int step) noexcept nogil
    cdef int undo(self, int mark) noexcept nogil
    cdef int propagate(self) except -1 nogil
