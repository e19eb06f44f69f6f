% Number Mind: 6 clues, length 5, alphabet 0-9, 0 secrets blocked.
% Variables 1 to 50 are the cells; the true ones spell the secret.
% cell 1 position 1 symbol 0
% cell 2 position 1 symbol 1
% cell 3 position 1 symbol 2
% cell 4 position 1 symbol 3
% cell 5 position 1 symbol 4
% cell 6 position 1 symbol 5
% cell 7 position 1 symbol 6
% cell 8 position 1 symbol 7
% cell 9 position 1 symbol 8
% cell 10 position 1 symbol 9
% cell 11 position 2 symbol 0
% cell 12 position 2 symbol 1
% cell 13 position 2 symbol 2
% cell 14 position 2 symbol 3
% cell 15 position 2 symbol 4
% cell 16 position 2 symbol 5
% cell 17 position 2 symbol 6
% cell 18 position 2 symbol 7
% cell 19 position 2 symbol 8
% cell 20 position 2 symbol 9
% cell 21 position 3 symbol 0
% cell 22 position 3 symbol 1
% cell 23 position 3 symbol 2
% cell 24 position 3 symbol 3
% cell 25 position 3 symbol 4
% cell 26 position 3 symbol 5
% cell 27 position 3 symbol 6
% cell 28 position 3 symbol 7
% cell 29 position 3 symbol 8
% cell 30 position 3 symbol 9
% cell 31 position 4 symbol 0
% cell 32 position 4 symbol 1
% cell 33 position 4 symbol 2
% cell 34 position 4 symbol 3
% cell 35 position 4 symbol 4
% cell 36 position 4 symbol 5
% cell 37 position 4 symbol 6
% cell 38 position 4 symbol 7
% cell 39 position 4 symbol 8
% cell 40 position 4 symbol 9
% cell 41 position 5 symbol 0
% cell 42 position 5 symbol 1
% cell 43 position 5 symbol 2
% cell 44 position 5 symbol 3
% cell 45 position 5 symbol 4
% cell 46 position 5 symbol 5
% cell 47 position 5 symbol 6
% cell 48 position 5 symbol 7
% cell 49 position 5 symbol 8
% cell 50 position 5 symbol 9
array[1..50] of var bool: x;
function var int: total(array[int] of int: terms) = sum(v in terms)(x[v]);
function var int: weighted(array[int] of int: by, array[int] of int: terms) =
  sum(i in index_set(terms))(by[i] * x[terms[i]]);
constraint :: "position_1" total([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]) = 1;
constraint :: "position_2" total([11, 12, 13, 14, 15, 16, 17, 18, 19, 20]) = 1;
constraint :: "position_3" total([21, 22, 23, 24, 25, 26, 27, 28, 29, 30]) = 1;
constraint :: "position_4" total([31, 32, 33, 34, 35, 36, 37, 38, 39, 40]) = 1;
constraint :: "position_5" total([41, 42, 43, 44, 45, 46, 47, 48, 49, 50]) = 1;
% clue 1 (line 1)
constraint :: "clue_1" total([10, 11, 24, 35, 43]) = 2;
% clue 2 (line 2)
constraint :: "clue_2" total([8, 11, 28, 40, 45]) = 0;
% clue 3 (line 3)
constraint :: "clue_3" total([4, 20, 25, 36, 49]) = 2;
% clue 4 (line 4)
constraint :: "clue_4" total([4, 15, 22, 31, 50]) = 1;
% clue 5 (line 5)
constraint :: "clue_5" total([6, 12, 26, 35, 46]) = 2;
% clue 6 (line 6)
constraint :: "clue_6" total([2, 13, 26, 34, 42]) = 1;
solve :: bool_search(x, input_order, indomain_max) satisfy;
array[1..10] of string: symbol = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
output [join("", [symbol[(c - 1) mod 10 + 1] | c in 1..50 where fix(x[c])]), "\n"];
