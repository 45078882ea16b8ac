package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/fluke/internal/lab/syntax"
)

// The wording of errors is tested with the checker's, in ../check/testdata.

// tree writes a parsed expression with its grouping and suffixes spelled out.
func tree(x syntax.Expr) string {
	switch x := x.(type) {
	case nil:
		return "_"
	case *syntax.Number:
		return fmt.Sprint(x.Value)
	case *syntax.Decimal:
		return x.Value.String()
	case *syntax.Index:
		return group(x.Name.Key+"[]", nil, x.At)
	case *syntax.Range:
		return group("..", nil, x.First, x.Last)
	case *syntax.Name:
		return x.Key
	case *syntax.Paren:
		return tree(x.X)
	case *syntax.Unary:
		return group(x.Op, nil, x.X)
	case *syntax.Test:
		return group(x.Op, nil, x.X)
	case *syntax.Binary:
		return group(x.Op, nil, x.X, x.Y)
	case *syntax.If:
		return group("if", nil, x.Cond, x.Then, x.Else)
	case *syntax.Call:
		return group(x.Func.Key, nil, x.Args...)
	case *syntax.Dice:
		return group("dice", x.Suffixes, x.Count, x.Sides)
	case *syntax.List:
		return group("list", x.Suffixes, x.Items...)
	default:
		var parts []syntax.Expr
		for _, item := range x.(*syntax.Faces).Items {
			parts = append(parts, item.First, item.Last, item.Weight)
		}
		return group("faces", nil, parts...)
	}
}

func group(head string, suffixes []syntax.Suffix, parts ...syntax.Expr) string {
	for _, part := range parts {
		head += " " + tree(part)
	}
	for _, suffix := range suffixes {
		head += " " + [...]string{"kh", "kl", "dh", "dl", "ro", "rr", "!", "!!", "cs"}[suffix.Kind]
		if suffix.Kind.Cuts() {
			head += fmt.Sprint(suffix.N)
		}
		for _, test := range suffix.Tests {
			head += fmt.Sprint(test.Op, test.Face)
		}
	}
	return "(" + head + ")"
}

// questions parses src and returns its questions' labels and trees.
func questions(t *testing.T, src string) (labels, trees string) {
	t.Helper()
	file, err := syntax.Parse(src)
	if err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	for _, statement := range file.Body.Statements {
		if question, ok := statement.(*syntax.Question); ok {
			labels, trees = labels+"|"+question.Label, trees+" "+tree(question.X)
		}
	}
	return strings.TrimPrefix(labels, "|"), strings.TrimSpace(trees)
}

func TestGrouping(t *testing.T) {
	for src, want := range map[string]string{
		"a or b and not c == 1 + 2 * -e":     "(or a (and b (not (== c (+ 1 (* 2 (- e)))))))",
		"a - b - c // e % f":                 "(- (- a b) (% (// c e) f))",
		"not a and b":                        "(and (not a) b)",
		"1 + if a then b else c + 2 or e":    "(+ 1 (if a b (or (+ c 2) e)))",
		"-2d6":                               "(- (dice 2 6))",
		"1d20+-5":                            "(+ (dice 1 20) (- 5))",
		"3d6<=12":                            "(<= (dice 3 6) 12)",
		"4D6KH3; 4d6k; 4d6d1; 4d6dhkl2":      "(dice 4 6 kh3) (dice 4 6 kh1) (dice 4 6 dl1) (dice 4 6 dh1 kl2)",
		"2d20kh-1":                           "(- (dice 2 20 kh1) 1)",
		"d6d1":                               "(dice 1 6 dl1)",
		"dl1 + dfs + d20_hit + d + kh":       "(+ (+ (+ (+ dl1 dfs) d20_hit) d) kh)",
		"4dFro-1dl":                          "(dice 4 (faces -1 1 _) ro==-1 dl1)",
		"d6rr1rr=2ro>5ro<=-1":                "(dice 1 6 rr==1==2 ro>5<=-1)",
		"d6cs=6; dFro=-1":                    "(dice 1 6 cs==6) (dice 1 (faces -1 1 _) ro==-1)",
		"4d6kh3ro1!":                         "(dice 4 6 kh3 ro==1 !)",
		"d6!>=5; d6! >= 5; d6!!6":            "(dice 1 6 !>=5) (>= (dice 1 6 !) 5) (dice 1 6 !!==6)",
		"d6!=6; d6!-1; d6! != 6":             "(!= (dice 1 6) 6) (- (dice 1 6 !) 1) (!= (dice 1 6 !) 6)",
		"5d10!cs>=8>=3":                      "(>= (dice 5 10 ! cs>=8) 3)",
		"d%%2; 2d%kl":                        "(% (dice 1 100) 2) (dice 2 100 kl1)",
		"d = 7; d%2; d % x; d%(2); d%; d(d)": "(% d 2) (% d x) (% d 2) (dice 1 100) (dice 1 d)",
		"(d4)d(n)d1":                         "(dice (dice 1 4) n dl1)",
		"3d{1..5, -6: 2,}kh":                 "(dice 3 (faces 1 5 _ (- 6) _ 2) kh1)",
		"[2d6,\n  # a comment\n  4]d1cs4":    "(list (dice 2 6) 4 dl1 cs==4)",
		"count(p, >= 8 + 1); max(100,200)":   "(count p (>= (+ 8 1))) (max 100 200)",
		"2.50 + .5 * 010% - 12.5%":           "(- (+ 5/2 (* 1/2 1/10)) 1/8)",
		"17%5; 10 % -2; 100%-30%; 5% - 1":    "(% 17 5) (% 10 (- 2)) (- 1/1 3/10) (- 1/20 1)",
		"not a + 1 in 5..9 and b not in c":   "(and (not (in (+ a 1) (.. 5 9))) (not in b c))",
		"count(p, 1..2); at[d2] * 2":         "(count p (.. 1 2)) (* (at[] (dice 1 2)) 2)",
		"roll = 1; x = roll -1; roll(2)":     "(roll 2)",
		"2 * -9223372036854775808":           "(* 2 -9223372036854775808)",
		"ΟΔΟΣ + οδος + 骰子 + पासा":            "(+ (+ (+ οδοσ οδοσ) 骰子) पासा)",
	} {
		if _, got := questions(t, src); got != want {
			t.Errorf("%s:\n got %s\nwant %s", src, got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	for src, want := range map[string]string{
		`"Low; #1: A" : d6 # no part of it`: "Low; #1: A",
		`„Wurf“: d6; «Dé»: d6; "Odd”: d6`:   "Wurf|Dé|Odd",
		`"A “fair” die’s ≥ 3": d6`:          "A “fair” die’s ≥ 3",
		"\"👩‍🔬\tlab\": d6":                  "👩‍🔬 lab",
		`"": D6; " ": d8`:                   "D6|d8",
		"max(d6, # first\n\td8)  >=  4":     "max(d6, d8) >= 4",
	} {
		if got, _ := questions(t, src); got != want {
			t.Errorf("%s: got %q, want %q", src, got, want)
		}
	}
}
