\ Number Mind: 6 clues, length 5, alphabet 0-9, 0 secrets blocked.
\ Variables 1 to 50 are the cells; the true ones spell the secret.
\ cell 1 position 1 symbol 0
\ cell 2 position 1 symbol 1
\ cell 3 position 1 symbol 2
\ cell 4 position 1 symbol 3
\ cell 5 position 1 symbol 4
\ cell 6 position 1 symbol 5
\ cell 7 position 1 symbol 6
\ cell 8 position 1 symbol 7
\ cell 9 position 1 symbol 8
\ cell 10 position 1 symbol 9
\ cell 11 position 2 symbol 0
\ cell 12 position 2 symbol 1
\ cell 13 position 2 symbol 2
\ cell 14 position 2 symbol 3
\ cell 15 position 2 symbol 4
\ cell 16 position 2 symbol 5
\ cell 17 position 2 symbol 6
\ cell 18 position 2 symbol 7
\ cell 19 position 2 symbol 8
\ cell 20 position 2 symbol 9
\ cell 21 position 3 symbol 0
\ cell 22 position 3 symbol 1
\ cell 23 position 3 symbol 2
\ cell 24 position 3 symbol 3
\ cell 25 position 3 symbol 4
\ cell 26 position 3 symbol 5
\ cell 27 position 3 symbol 6
\ cell 28 position 3 symbol 7
\ cell 29 position 3 symbol 8
\ cell 30 position 3 symbol 9
\ cell 31 position 4 symbol 0
\ cell 32 position 4 symbol 1
\ cell 33 position 4 symbol 2
\ cell 34 position 4 symbol 3
\ cell 35 position 4 symbol 4
\ cell 36 position 4 symbol 5
\ cell 37 position 4 symbol 6
\ cell 38 position 4 symbol 7
\ cell 39 position 4 symbol 8
\ cell 40 position 4 symbol 9
\ cell 41 position 5 symbol 0
\ cell 42 position 5 symbol 1
\ cell 43 position 5 symbol 2
\ cell 44 position 5 symbol 3
\ cell 45 position 5 symbol 4
\ cell 46 position 5 symbol 5
\ cell 47 position 5 symbol 6
\ cell 48 position 5 symbol 7
\ cell 49 position 5 symbol 8
\ cell 50 position 5 symbol 9
Minimize
 nothing: 0 x1
Subject To
 position_1: x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9 + x10 = 1
 position_2: x11 + x12 + x13 + x14 + x15 + x16 + x17 + x18 + x19 + x20 = 1
 position_3: x21 + x22 + x23 + x24 + x25 + x26 + x27 + x28 + x29 + x30 = 1
 position_4: x31 + x32 + x33 + x34 + x35 + x36 + x37 + x38 + x39 + x40 = 1
 position_5: x41 + x42 + x43 + x44 + x45 + x46 + x47 + x48 + x49 + x50 = 1
\ clue 1 (line 1)
 clue_1: x10 + x11 + x24 + x35 + x43 = 2
\ clue 2 (line 2)
 clue_2: x8 + x11 + x28 + x40 + x45 = 0
\ clue 3 (line 3)
 clue_3: x4 + x20 + x25 + x36 + x49 = 2
\ clue 4 (line 4)
 clue_4: x4 + x15 + x22 + x31 + x50 = 1
\ clue 5 (line 5)
 clue_5: x6 + x12 + x26 + x35 + x46 = 2
\ clue 6 (line 6)
 clue_6: x2 + x13 + x26 + x34 + x42 = 1
Binary
 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10
  x11 x12 x13 x14 x15 x16 x17 x18 x19 x20
  x21 x22 x23 x24 x25 x26 x27 x28 x29 x30
  x31 x32 x33 x34 x35 x36 x37 x38 x39 x40
  x41 x42 x43 x44 x45 x46 x47 x48 x49 x50
End
