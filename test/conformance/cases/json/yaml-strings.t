# How YAML quotes and folds a string.
$ show() { squeue --yaml -j "$(sbatch --parsable -H --comment "$1" --wrap true)" | sed -n '/str comment:/,/str container:/p' | sed '$d'; }
$ for text in -x '- x' 'a: b' a:b 'x #y' "it's" "'q'" ' lead' 'trail ' '?a' '...' '[a]' 'a[1]' 12 true; do show "$text"; done
    !!str comment: !!str -x
    !!str comment: !!str '- x'
    !!str comment: !!str 'a: b'
    !!str comment: !!str a:b
    !!str comment: !!str 'x #y'
    !!str comment: !!str it's
    !!str comment: !!str '''q'''
    !!str comment: !!str ' lead'
    !!str comment: !!str 'trail '
    !!str comment: !!str ?a
    !!str comment: !!str '...'
    !!str comment: !!str '[a]'
    !!str comment: !!str a[1]
    !!str comment: !!str 12
    !!str comment: !!str true
$ show "$(seq -s ' ' 70)"
    !!str comment: !!str 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
      24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49
      50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70
$ show "it's: $(seq -s ' ' 60)"
    !!str comment: !!str 'it''s: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20
      21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46
      47 48 49 50 51 52 53 54 55 56 57 58 59 60'
$ show "$(seq -s '  ' 40)"
    !!str comment: !!str 1  2  3  4  5  6  7  8  9  10  11  12  13  14  15  16  17  18  19  20  21  22  23  24  25  26  27  28  29  30  31  32  33  34  35  36  37  38  39  40
$ show "$(printf 'one\ntwo\n\nthree')"
    !!str comment: !!str 'one
  
      two
  
  
      three'
$ show "$(printf 'tab\t\033 é 😀 "q" %s' "$(seq -s '  ' 30) $(seq -s ' ' 30)")"
    !!str comment: !!str "tab\t\e \xE9 \U0001F600 \"q\" 1  2  3  4  5  6  7  8  9  10
      \ 11  12  13  14  15  16  17  18  19  20  21  22  23  24  25  26  27  28  29  30
      1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29
      30"
$ show "$(printf 'one \n two')"
    !!str comment: !!str "one \n two"
