package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// suffixName returns the suffix whose letters start text, or "". A bare `r` is one, so that it can be explained.
func suffixName(text string) (string, SuffixKind) {
	for _, suffix := range [...]struct {
		name string
		kind SuffixKind
	}{
		{"kh", KeepHighest}, {"kl", KeepLowest}, {"k", KeepHighest},
		{"dh", DropHighest}, {"dl", DropLowest}, {"d", DropLowest},
		{"ro", RerollOnce}, {"rr", RerollAlways}, {"r", RerollOnce},
		{"!!", Compound}, {"!", Explode}, {"cs", CountMatches},
	} {
		if strings.HasPrefix(text, suffix.name) {
			return suffix.name, suffix.kind
		}
	}
	return "", 0
}

// suffixes reads what follows, from text[i], the term that starts at start, and resumes after it.
func (p *parser) suffixes(start, i int) []Suffix {
	var suffixes []Suffix
	exploded := false
	for {
		p.checkBangEquals(start, i)
		name, kind := suffixName(p.text[i:])
		if name == "" || strings.HasPrefix(p.text[i:], "!=") {
			break
		}
		var suffix Suffix
		suffix, i = p.suffix(start, i, name, kind)
		last := len(suffixes) - 1
		switch {
		case last >= 0 && suffixes[last].Kind == CountMatches:
			panic(suffix.Errorf("nothing may follow cs, which is always the last suffix").
				WithHint("Move %s before the cs.", suffix.Short()))
		case exploded && (kind.Rerolls() || kind.Explodes()):
			panic(suffix.Errorf("only keep, drop and cs may follow an explosion").
				WithHint("Put rerolls first, as in d6ro1!. To explode on several faces, compare, as in d6!>=5."))
		case last >= 0 && kind.Rerolls() && suffixes[last].Kind == kind && !rerollsAgain(suffixes[last], suffix):
			suffixes[last].End = suffix.End
			suffixes[last].Tests = append(suffixes[last].Tests, suffix.Tests...)
		case len(suffixes) == maxNesting:
			panic(suffix.Errorf("this passes the limit of %d suffixes on one term", maxNesting))
		default:
			suffixes, exploded = append(suffixes, suffix), exploded || kind.Explodes()
		}
	}
	if r, _ := utf8.DecodeRuneInString(p.text[i:]); unicode.IsLetter(r) {
		panic(p.unknownSuffix(start, i))
	}
	p.resume(i)
	return suffixes
}

// rerollsAgain reports whether a ro repeats a test of the one before it. That can only mean a second reroll.
func rerollsAgain(before, suffix Suffix) bool {
	return suffix.Kind == RerollOnce && slices.Contains(before.Tests, suffix.Tests[0])
}

// suffix reads the suffix whose name is at text[at], and returns where it ends.
func (p *parser) suffix(start, at int, name string, kind SuffixKind) (Suffix, int) {
	suffix, i := Suffix{Kind: kind}, at+len(name)
	end := i
	switch next := p.byteAt(i); {
	case kind.Cuts() && isDigit(next):
		end = p.skipDigits(i)
		suffix.N = p.amount(i, end)
	case kind.Cuts() && next == '(':
		panic(p.span(at, i+1).Errorf("a suffix takes only a literal number, written out").
			WithHint("To work the number out, write best(%[1]s, n) or worst(%[1]s, n).", p.typed(start, at)))
	case kind.Cuts():
		suffix.N = 1
	case kind.Explodes() && !isDigit(next) && next != '<' && next != '>':
		// A bare explosion: a - or an = after it belongs to an operator.
	default:
		var test FaceTest
		if test, end = p.faceTest(i); end == i {
			panic(p.noFace(start, at, i, kind))
		}
		suffix.Tests = []FaceTest{test}
	}
	if name == "r" {
		panic(p.span(at, end).Errorf("a bare r means \"reroll once\" to some rollers and \"reroll until gone\" to others").
			WithHint("Write %[1]sro%[2]s to reroll once, or %[1]srr%[2]s to reroll until none is left.",
				p.typed(start, at), p.typed(i, end)))
	}
	suffix.Span = p.span(at, end)
	return suffix, end
}

// faceTest reads a face or a comparison at text[i] and returns where it ends, which is i if there is none.
func (p *parser) faceTest(i int) (FaceTest, int) {
	test, number := FaceTest{Op: "=="}, i
	if c := p.byteAt(number); c == '<' || c == '>' {
		number++
	}
	if p.byteAt(number) == '=' {
		number++
	}
	if op := p.text[i:number]; op != "" && op != "=" {
		test.Op = op
	}
	first := number
	if p.byteAt(first) == '-' {
		first++
	}
	end := p.skipDigits(first)
	if end == first {
		return test, i
	}
	test.Face = p.literal(number, end)
	return test, end
}

// noFace is the fault of the suffix text[at:i], which lacks its face.
func (p *parser) noFace(start, at, i int, kind SuffixKind) *Error {
	term, name := p.typed(start, i), p.text[at:i]
	if kind.Explodes() {
		op := p.scan(i)
		return p.span(at, op.end).Errorf("this could set the faces that explode, or compare the total").WithHint(
			"To explode on several faces, write a number and no space: %[1]s%[2]s5. "+
				"To compare the total, put a space first: %[1]s %[2]s 5",
			term, p.typed(op.start, op.end))
	}
	fault := p.span(at, i).Errorf("%s needs a face or a comparison right after it, with a literal number", name)
	switch {
	case kind == CountMatches:
		return fault.WithHint("Write %[1]s6 or %[1]s>=5. For any other test, use count, as in count(%[2]s, != 1).",
			term, p.typed(start, at))
	case name == "r":
		return p.unknownSuffix(start, at)
	}
	return fault.WithHint("Write %[1]s1 or %[1]s<3, with no space.", term)
}

// checkBangEquals refuses the runs of ! and = at text[i] that have two readings.
func (p *parser) checkBangEquals(start, i int) {
	rest := p.text[i:]
	if !strings.HasPrefix(rest, "!!=") && !strings.HasPrefix(rest, "!==") {
		return
	}
	end := p.skip(i+2, func(r rune) bool { return r == '=' })
	term, face := p.typed(start, i), "6"
	if after := p.scan(end); after.kind == digits {
		face = p.typed(after.start, after.end)
	}
	fault := p.span(i, end).Errorf("%s can be read in more than one way: a space must show where the dice end", p.text[i:end])
	hint := "Write %[1]s! == %[2]s or %[1]s != %[2]s to compare the total, or %[1]s!%[2]s to explode on that face."
	if rest[1] == '!' {
		hint = "Write %[1]s! != %[2]s or %[1]s!! == %[2]s to compare the total, or %[1]s!!%[2]s to explode on that face."
	}
	panic(fault.WithHint(hint, term, face))
}

func (p *parser) unknownSuffix(start, i int) *Error {
	after := p.scan(i)
	fault := p.span(i, after.end).Errorf("unknown suffix %q", p.typed(i, after.end))
	switch {
	case after.kind == keyword:
		return fault.WithHint("Put a space before it.")
	case trimDigits(after.text[1:]) == "" && after.text[0] == 'x' && isDigit(p.text[i-1]):
		test, end := p.faceTest(i + 1)
		face := strings.TrimPrefix(p.typed(i+1, end), "=")
		if test.Op != "==" || face == "" {
			return fault.WithHint("To explode, write ! in place of x: %s!%s", p.typed(start, i), face)
		}
		return fault.WithHint("To explode on %[2]s, write %[1]s!%[2]s. To multiply, write %[1]s * %[2]s.", p.typed(start, i), face)
	}
	return fault.WithHint("The suffixes are kh, kl, dh and dl (keep, drop), ro and rr (reroll), ! and !! (explode) and cs (count).")
}
