package exact

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/fluke/internal/lab/budget"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/plan/plantest"
	"example.com/fluke/internal/lab/roll"
)

// A shallow odometer cuts off a path that has no end in sight, by panicking with tooDeep.
type shallow struct{ plantest.Odometer }

type tooDeep struct{}

func (o *shallow) Uint64N(n uint64) uint64 {
	const mostDice = 40
	if o.Depth() == mostDice {
		panic(tooDeep{})
	}
	return o.Odometer.Uint64N(n)
}

// A census is what the plain evaluator finds on every path through a trial.
type census struct {
	answers []chances // over all trials, before any given
	fault   error
	tuples  map[string]int64 // a number for each combination or hand, of any question
}

func (c census) numberOf(tuple []int64, isHand bool) int64 {
	if isHand {
		tuple = slices.Sorted(slices.Values(tuple))
	}
	key := fmt.Sprint(tuple)
	if _, known := c.tuples[key]; !known {
		c.tuples[key] = int64(len(c.tuples))
	}
	return c.tuples[key]
}

// enumerate returns false if there are more than most paths, or one has no end in sight.
func enumerate(p *plan.Plan, most int) (c census, complete bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (tooDeep{}) {
			panic(cause)
		}
	}()
	// A last question shows whether any trial passes every given.
	p = &plan.Plan{Steps: append(slices.Clone(p.Steps), &plan.Ask{Value: &plan.Const{}}), Vars: p.Vars, Words: p.Words, Choices: p.Choices, Strategy: p.Strategy}
	asks := p.Questions()
	values := make([]int64, len(asks))
	c.tuples = map[string]int64{}
	for range values {
		c.answers = append(c.answers, chances{})
	}
	roller, source := roll.New(p), &shallow{}
	for range most {
		asked, err := roller.Trial(source, values)
		if err != nil {
			c.fault = err
			return c, true
		}
		chance := source.Chance()
		for i, value := range values[:asked] {
			if asks[i].Value == nil {
				value = c.numberOf(roller.Tuple(i), asks[i].Hand != nil)
			}
			c.answers[i].add(value, chance)
		}
		if !source.Next() {
			return c, true
		}
	}
	return c, false
}

// mustMatchCensus compares the engine, with and without its shortcuts, with a complete census.
func mustMatchCensus(t rapid.TB, src string, p *plan.Plan, c census) {
	t.Helper()
	for _, shortcuts := range []bool{true, false} {
		answers, err := solveWithin(p, budget.DefaultSteps, shortcuts)
		if c.fault != nil || len(c.answers[len(c.answers)-1]) == 0 {
			if !isFault(err) {
				t.Fatalf("%s: got error %v, but enumeration meets %v or keeps no trial", src, err, c.fault)
			}
			continue
		}
		if err != nil {
			t.Fatalf("%s: %v", src, err)
		}
		for i, answer := range answers {
			got := chancesOf(t, src, answer)
			if ask := p.Questions()[i]; ask.Value == nil {
				numbered := chances{}
				for value, chance := range got {
					numbered[c.numberOf(answer.Tuples[value], ask.Hand != nil)] = chance
				}
				got = numbered
			}
			for _, chance := range got {
				if answer.Given != nil {
					chance.Mul(chance, answer.Given)
				}
			}
			if distance(got, c.answers[i])+distance(c.answers[i], got) > 4*answer.Bound {
				t.Fatalf("%s\nquestion %d, shortcuts %v:\n got %v\nwant %v", src, i+1, shortcuts, got, c.answers[i])
			}
		}
	}
}

// Each of these takes a different way through grouping, placing or the walk.
func TestAgainstEnumeration(t *testing.T) {
	for _, src := range []string{
		"x = d6; y = d6; (x > 3) * x + y * y + x",
		"a = d3; b = a + d3; c = a * b + d2; e = b - c; e * c + (if e > 0 then a else d4)",
		"x = d4; times(2, x + d2) + x",
		"x = d4; times(3, x)",
		"p = 4d4; matches(p) * 100 + straight(p) * 1000 + distinct(p) * 10000 + p",
		"p = 4d4; count(p, highest(p)); m = lowest(p); count(p, > m) * 10 + m; count(p, >= p // 4)",
		"p = 4d4; m = highest(p) - 1; count(p, >= m) + p",
		"p = 4d4; x = d4; count(p, >= x) - count(p, 1) + x",
		"p = 4d4; count(p, d4) + count(p, d4); times(2, count(p, d4))",
		"p = 3d4; x = d3 - 1; if x > 0 then nth(p, x) + p else 0",
		"p = 3d4; y = d3 - 1; given y > 0 and p > 5; x = 4 // y; count(p, x) + p",
		"a = 2d4; b = 2d6; matches([a, b]) + a; straight([a, b, a]) - highest(b); best([a, worst(b, 1), d3], 2) + b",
		"p = 3d4; k = count(p, 4); q = [best(p, k), (3 - k)d4]; matches(q) * 100 + q",
		"p = 4d3; q = best(p, d3); q * 10 + size(q) + p",
		"p = 3d3; x = d3; given x > 1; q = worst(p, x - 2); q + count(q, lowest(q)) + p",
		"p = 5d3; streak(p, 3) * 100 + last(p) * 10 + matches(p); streak(p, last(p)); times(2, streak(p, d3))",
		"p = 3d3; q = 2d3; matches([p, q]) + last(p); nth(p, 2) + last(p) + lowest(p); best(p, 2) + last(p)",
		"4d4kh3ro1", "3d4ro1kh2ro<3kl1", "distinct(3d4dl1ro4)", "2d(d4)ro1",
		"h = draw(3, {1..4: 2, 6}); shape(h, 2, 1) * 100 + h; straight(h); [h, d4]kh2; count(h, > 2)",
		"draw(d3, {1: 3, 5: 2})", "highest([draw(2, {1..3}), draw(2, {1..3})]kl3)",
		"[2d4, 2d6, d8]kl3", "[2d{1..4}, 2d{3, 4}]dh1dl1", "matches([3d3, 2d5])", "straight([2d3, 2d{2, 4, 5: 2}])",
		"3d{-5, 0: 2, 1000000}kh2", "4d{-2..1}kl3", "4d{10, 20, 40}", "matches(5d{1: 2, 2, 3: 5})",
		"nth(5d4, 2)", "nth(5d4, 4)", "nth(5d4, 6)", "lowest(0d6)", "shape((d4)d3, 2, 1)", "size((d3)d6dl1)",
		"min(d6, 2d3) - max(d4, d5) * (d3 != d3)", "2d4 <= d8", "(d6 - 3) % d{-2, 3}",
		"t = roll d4 until last(t) == 1 or size(t) == 4; t; matches(t); best(t, 2); count(t, last(t))",
		"t = roll d4 until matches(t) == 2; size(t); t; shape(t, 2, 1)",
		"t = roll d3 until count(t, last(t)) == 2; size(t) * 10 + last(t)",
		"p = 2d3; t = roll d3 until count([p, t], last(t)) >= 3; size(t) + p",
		"x = d5; t = roll d2 + (x > 3) until t >= x; t - x; streak(t, 1); distinct([t, x])",
		"t = roll d3 until nth(t, 2) == 3 or streak(t, last(t)) == 2 or size(t) == 5; lowest(t) + highest(t) * 10",
		"last((d3 - 1)d4) < 2", "p = 4d4; (last(p) > 2) + count(p, 1) * 2 + streak(p, 4) * 10",
		"a = d3; b = d3; c = d3; e = d3; max(a, b, c, e) - min(a, b, c, e); given a + b + c + e > 6; a * b * c * e",
		"a = d3; b = d3 - 1; c = d3; e = d3; if b > 0 and c > e then a // b + a % b + c * e else a + b + c",
		"p = 5d3; n = count(p, 1) + count(p, 2) * count(p, 3); (n >= 2) + (n > 4) * 2; (n < 1) + n",
		"p = 5d2; max(streak(p, 1), streak(p, 2)) >= 3; min(count(p, 1), d4 - 2) == 1; count(p, 1) + (d5 - 4) >= 1",
		"p = 2d3; nth(best(p, p % 2), 1); count(best(p, lowest(p)), 2)",
		"t = roll d2 until size(t) == 3 or sum([t, 1]) + 1 > 3; t",
		"t = roll d2 until size(t) == 2; kept = best(t, d3 - 2); 1",
		"x = 6 // (d3 - 1); 1",
		"y = d3 - 1; x = 6 // y; given y > 0; x",
		"2d{4611686018427387904, 0}",
		"d{4611686018427387904, 0} + d{-4611686018427387904, 5} - d2",
		"[1, -1, 9223372036854775807]", "[d2, -1, 9223372036854775807]kh3", "[-d2, 2, -9223372036854775807, -1]kl4",
		"(d3 - 2)d6",
		"times(d2 - 1, 1 // (d2 - 1))",
		"d2; given 2 * d6 == 7",
	} {
		mustMatchEnumeration(t, src)
	}
}

// Each of these takes a different way through branches, calls, deals or the stages of a walk.
func TestRicherRollsAgainstEnumeration(t *testing.T) {
	for _, src := range []string{
		"x = d3; y = 0; if x > 1 { y = 6 // (x - 1); x += y } else { y = d2 }; (x, y)",
		"n = d3 - 1; p = 2d2; if n > 0 { p = (n)d3; k = nth(p, n); p = [p, k] }; faces(p); highest(p) + size(p)",
		"p = 2d3; q = 2d3; s = 0; if d2 == 1 { r = 1d3; s = nth(q, highest(r)) + count(p, 6 // highest(r)) }; s + p + q",
		"p = 3d2; if d2 == 1 { p = 2d2 }; last(p) + streak(p, 1) * 10; count(p, highest(p))",
		"s = 0; if d2 == 1 { t = roll d2 until last(t) == 1 or size(t) == 3; s = size(t) }; s",
		"f(n) { p = (n)d3; k = highest(p); count(p, k) * k }; times(2, f(d2)); x = d2; times(2, f(x)) + x",
		"f(n) { unused = 6 // n; d2 }; x = d2 - 1; if x > 0 then f(x) else 0", "f(n) { unused = 6 // n; 2d2 }; highest(f(d2 - 1))",
		"a = 3d4; b = 2d4; without(a, b) * 10 + size(common(a, b)); lowest(without(a, b)); worst(common(a, b), 1); nth(without(a, b), 2)",
		"a = 3d3; b = 2d4; shape(without(a, b), 1, 1); best(without(b, a), 1) - matches(common(a, [b, b])); faces([without(a, b)]dh1)",
		"a = 3d4; b = 2d5; sum([x > y for x, y in pairs(a, b)]); faces([x - y for x, y in pairs(a, b)]); highest([x * y for x, y in pairs(b, a)])",
		"a = 3d3; b = 3d3; sum([x + d2 for x, y in pairs(a, b) if x >= y]); sum([6 // (y - 1) for x, y in pairs(best(a, 2), [z for z in b if z > 1])])",
		"p = 5d3; sum([f * n for f, n in sets(p) if n > 1]) - count(p, 1); faces([n for f, n in sets(p)]); straight([f for f, n in sets(p) if n == 1])",
		"p = 4d3; matches([x % 2 for x in p]) + p; best([4 - x for x in p], 2); [x for x in p if count(p, x) >= 2]",
		"hits = [x for x in 3d3 if x > 1]; wounds = [x for x in hits if d2 == 1]; faces(wounds); size(wounds) + size(hits)",
		"sum([(x)d2 for x in 2d3])", "faces([(x - 1)d2 for x in 2d3])", "p = 2d2; highest([(n)d3 for f, n in sets(p)]) + p",
		`s = 3d{[], ["a"], ["a", "b"]: 2, ["b", "b"]}; (count(s, "a"), count(s, "b")); count(s, "a") - count(s, "b"); matches(s)`,
		"deck = {1..3: 2}; a = deal(2, deck); b = deal(2, deck); a - b; (highest(a), matches(b), lowest(deck)); matches([a, b]); a > b",
		"deck = {1..3: 2}; a = deal(1, deck); b = deal(highest(a), deck); c = deal(1, deck); (a + 0, b + 0, c + 0)",
		"deck = {1..4}; a = deal(1, deck); x = draw(2, deck); y = draw(2, deck); size(common(x, y))",
		"deck = 4d2; a = deal(2, deck); if a > 2 { b = deal(1, deck); a = [a, b] }; faces(a); faces(deck)",
		"deck = {1..3}; a = deal(2, deck); b = deal(d2, deck); a", "highest(draw(2, 3d3))", "distinct([x // 2 for x in draw(3, {1..5: 2})])",
		"faces([1..d4 - 2]); sum([d(n) for n in [d2..3]]); highest([[1..30], d40]) + size([1..d2])",
		"p = 4d6; r = [x // 2 for x in p]; (straight(r), matches([x % 2 for x in p]), size(common(r, [3, 0, 1]))); nth(r, 2) - p",
		"a = 3d4; b = 2d4; sum([x > y for x, y in pairs([z // 2 for z in a], b)]); shape([[z - 1 for z in a], b], 3, 2); best([n for f, n in sets(a)], 1)",
		"p = 4d4; sum([x for x in p if x > lowest(p)]); size([x for x in p if x * 4 > p or x == highest(p)]) + count(p, highest(p))",
		"p = 3d3; q = best(p, d3 - 1); s = 0; if highest(p) > 2 { p = [p, 2d2]; s = sum([x for x in q if x < highest(p)]) }; best(p, 2) + s",
		"p = 2d3; q = 2d3; if d2 == 1 { n = d2; p = (n)d3 }; nth(p, highest(p)) + count(p, nth(q, lowest(p))) + q; count(p, sum([x for x in p if x > lowest(p)]))",
		"p = 2d3; v = [[x, p] for x in best(p, 1)]; nth([p, v], 1)",
		"p = 3d3; if count(p, 3) > 0 { p = [p, d3] }; best([p, (d2)d2], 2) + worst(p, d2)",
		"p = 3d4; count(p, 4) + sum([d2 for x in p if x >= 3])",
		"p = 4d4; highest(p) - lowest(p); 2 * count(p, 1) - best(p, 2) + nth(p, 3); straight(p) + highest(p); count(p, 4) > lowest(p)",
	} {
		mustMatchEnumeration(t, src)
	}
}

func mustMatchEnumeration(t *testing.T, src string) {
	t.Helper()
	p := plantest.Plan(t, src)
	c, complete := enumerate(p, 100_000)
	if !complete {
		t.Fatalf("%s is too large to enumerate", src)
	}
	mustMatchCensus(t, src, p, c)
}
