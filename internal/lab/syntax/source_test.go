package syntax_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"example.com/fluke/internal/lab/syntax"
)

const clean = "# Zoë's game\ndé = 4d6ro<=2kh3\n\"Très bien\": dé * 2 - 1 >= 10\nd6!>=5 != dé - 10\n"

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	raw, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func refusal(t *testing.T, src string) *syntax.Error {
	t.Helper()
	_, err := syntax.Parse(src)
	fault, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		t.Fatalf("%.40q: got %v, want a fault", src, err)
	}
	return fault
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	signs := with("*", "×", "-", "−", ">=", "≥", "<=", "≤", "!=", "≠")
	wantLabels, wantTrees := questions(t, clean)
	for name, src := range map[string]string{
		"UTF-8 mark":       "\ufeff" + clean,
		"UTF-16LE":         encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), signs),
		"UTF-16BE":         encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"CRLF":             with("\n", "\r\n"),
		"CR":               with("\n", "\r"),
		"line separator":   with("\n", "\u2028"),
		"soft line break":  with("\n", "\v"),
		"no-break spaces":  with(" ", "\u00a0"),
		"tabs":             with(" ", "\t"),
		"curly quotes":     with(`"T`, "“T", `":`, "”:"),
		"signs":            signs,
		"decomposed signs": norm.NFD.String(signs),
		"en dashes":        with("-", "–"),
		"full width":       with("10", "１０", "*", "＊", ":", "：", "d6", "ｄ６"),
		"invisible":        with("10", "1\u200b0", "!>", "!\u2060>", "kh", "\u00adkh", "dé", "\u200edé\u202c"),
	} {
		if labels, trees := questions(t, src); labels != wantLabels || trees != wantTrees {
			t.Errorf("%s: got %q, %s", name, labels, trees)
		}
	}
}

func TestWhatIsNotPlainText(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	atLimit := "d6" + strings.Repeat(" ", syntax.MaxBytes-2)
	questions(t, encode(t, utf16, atLimit))
	for _, test := range []struct{ src, cause string }{
		{encode(t, charmap.Windows1252, clean), "line 1, column 5: this character is not valid UTF-8"},
		{encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), clean), "UTF-16 with no byte-order mark"},
		{encode(t, utf16, clean) + "x", "damaged"},
		{"\"caf\ufffd\": d6", "damaged"},
		{`{\rtf1\ansi 3d6}`, "RTF"},
		{"PK\x03\x04\x14\x00\x06\x00", ".docx"},
		{strings.Repeat("\x7fELF\x00\x01", 100_000), "binary"},
		{"\"a\x1b[31m\": d6", "control character U+001B"},
		{"\"a\u202eb\": d6", "control character U+202E"},
		{"d6\x1a", "control character U+001A"},
		{encode(t, utf16, atLimit+" "), "64 KiB"},
		{encode(t, utf16, atLimit+atLimit)[:syntax.MaxRawBytes], "64 KiB"},
		{strings.Repeat("é", 15_000_000), "64 KiB"},
		{strings.Repeat("-", 60_000) + "1", "nesting limit"},
	} {
		if fault := refusal(t, test.src); !strings.Contains(fault.Error(), test.cause) {
			t.Errorf("%.40q: got %v, want %q", test.src, fault, test.cause)
		}
	}
}

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("d6 + ", 100)
	for _, test := range []struct {
		src           string
		line, column  int
		shown, carets string
	}{
		{"d6\r\n\r\n\td6\t&& 1\r\nd8", 3, 5, " d6 && 1", "    ^^"},
		{"d6\rd6 +", 2, 5, "d6 +", "    ^"},
		{"\"骰子\": d6 ＆ 1", 1, 10, "\"骰子\": d6 ＆ 1", "           ^^"},
		{"d6\u202e ? # \x1b[2J\u202e", 1, 5, "d6 ? # \ufffd[2J", "   ^"},
		{long + "?", 1, 501, "..." + long[428:] + "?", strings.Repeat(" ", 75) + "^"},
		{long + "? " + long, 1, 501, "..." + long[473:] + "? " + long[:41] + "...", strings.Repeat(" ", 30) + "^"},
	} {
		fault := refusal(t, test.src)
		line, column := fault.Position()
		shown, carets := fault.Excerpt()
		if line != test.line || column != test.column || shown != test.shown || carets != test.carets {
			t.Errorf("%.40q: got line %d, column %d:\n%s\n%s", test.src, line, column, shown, carets)
		}
	}
}
