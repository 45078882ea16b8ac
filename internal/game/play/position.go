package play

import (
	"slices"
	"strings"

	"example.com/fluke/internal/game"
)

// A Referee knows one program and its best play. It keeps nothing of any game, so one serves a whole class.
// A wrong answer is a [game.Refusal].
type Referee func(Record) (Position, error)

// A Record is all that decides where a game stands.
type Record struct {
	Opponent bool // the person takes the opponent's side
	Seed     uint64
	Taken    [][]int64 // by the person, at each choice so far
	Answer   *string   // to the next choice, as typed
}

// A Position is a game as the person may know it. It has either a Choice or an End.
type Position struct {
	Goal   Goal
	Move   *Move  // what the Record's Answer came to
	Story  []Beat // from the person's last choice on
	Names  []Name // those that matter now
	Choice *Choice
	End    *End
}

// A Look says how a value is drawn.
type Look string

// The looks.
const (
	Number   Look = "number"
	Word     Look = "word"
	Box      Look = "box" // a word on a score card
	Die      Look = "die" // with pips, so from 1 to 6
	Card     Look = "card"
	FaceDown Look = "secret"
)

// A Piece is one value: a die, a card, a number or a word.
type Piece struct {
	Look Look   `json:"look"`
	Text string `json:"text"`
	Long string `json:"long,omitempty"` // a card in words
	Note string `json:"note,omitempty"` // what choosing it scores, or scored
	Gone bool   `json:"gone,omitempty"` // it has left its pool
	Kept bool   `json:"kept,omitempty"` // the person chose it a moment ago, and is likely to again
}

// Answer returns what chooses the piece. Quotes keep a word from being taken for a wish to leave.
func (p Piece) Answer() string {
	if game.IsQuit(game.Tidy(p.Text)) {
		return `"` + p.Text + `"`
	}
	return p.Text
}

// Red reports whether the piece is a heart or a diamond.
func (p Piece) Red() bool { return p.Look == Card && strings.ContainsAny(p.Text, "♥♦") }

// Pieces are a pool, or a number as a pool of one.
type Pieces []Piece

// None is the answer that takes no part of a pool.
const None = "none"

// String writes the pieces that are not gone, as they may be typed.
func (p Pieces) String() string {
	texts, between := []string{}, " "
	for _, piece := range p {
		if piece.Look == Word || piece.Look == Box {
			between = ", "
		}
		if !piece.Gone {
			texts = append(texts, piece.Text)
		}
	}
	if len(texts) == 0 {
		return None
	}
	return strings.Join(texts, between)
}

// Are reports whether there are pieces, and they have a look.
func (p Pieces) Are(look Look) bool { return len(p) > 0 && p[0].Look == look }

// A Name is one of the program's names, with its value.
type Name struct {
	Label  string `json:"label"` // empty for a roll that has no name
	Value  Pieces `json:"value"`
	Dice   Pieces `json:"dice,omitempty"`   // in a story, what was rolled to get the value
	Change string `json:"change,omitempty"` // in a story, what was added to a score

	// Offered says that the open choice is made from this pool.
	Offered bool `json:"offered,omitempty"`
}

func (n Name) String() string {
	switch {
	case n.Label == "":
		return "Rolled " + n.Dice.String()
	case len(n.Dice) > 0:
		return n.Label + ": " + n.Value.String() + " (rolled " + n.Dice.String() + ")"
	case n.Change != "":
		return n.Label + ": " + n.Value.String() + " (" + n.Change + ")"
	}
	return n.Label + ": " + n.Value.String()
}

// A Beat is one line of a story: a choice, if anyone made one, and what followed.
type Beat struct {
	Lead     string `json:"lead,omitempty"` // such as "You keep"
	Computer bool   `json:"computer,omitempty"`
	Took     Pieces `json:"took,omitempty"`
	Names    []Name `json:"names,omitempty"`
}

func (b Beat) String() string {
	var sentences []string
	if len(b.Took) > 0 {
		sentences = append(sentences, b.Lead+" "+b.Took.String())
	} else if b.Lead != "" {
		sentences = append(sentences, b.Lead)
	}
	for _, name := range b.Names {
		sentences = append(sentences, name.String())
	}
	return strings.Join(sentences, ". ") + "."
}

// A Choice is what the person is asked.
type Choice struct {
	Prompt string `json:"prompt"`
	Round  string `json:"round,omitempty"` // such as "Round 4 of 13, step 1 of 2"
	Ways   string `json:"ways"`            // how to answer, in a few words
	Verb   string `json:"verb"`            // "Keep" or "Choose"

	// Part says that the answer is some of Offered, and not just one. Offered is empty if there is too much to show.
	Part    bool   `json:"part,omitempty"`
	Offered Pieces `json:"offered,omitempty"`
	// Legal lists the parts that may be taken, if a rule forbids others and they are few.
	Legal []string `json:"legal,omitempty"`

	Ranked []Option `json:"ranked,omitempty"` // the best options, best first; in a Board, only as a hint
}

// Typed reports whether there are too many options for buttons.
func (c *Choice) Typed() bool { return len(c.Offered) == 0 && !c.Forced() }

// Forced reports whether just one part may be taken.
func (c *Choice) Forced() bool { return len(c.Legal) == 1 }

// MayPass reports whether none is among several parts that a rule allows.
func (c *Choice) MayPass() bool { return !c.Forced() && slices.Contains(c.Legal, None) }

// Key returns the key that chooses one of Offered: its first character, if no other has the same.
func (c *Choice) Key(place int) string {
	first := func(p Piece) string { return strings.ToLower(string([]rune(p.Text + " ")[0])) }
	key := first(c.Offered[place])
	for i, other := range c.Offered {
		if i != place && first(other) == key {
			return ""
		}
	}
	return key
}

// An Option is one answer to a choice.
type Option struct {
	Take  Pieces  `json:"take"`
	Value float64 `json:"value"` // of the goal, if best play follows
	Cost  float64 `json:"cost"`
	Share float64 `json:"share,omitempty"` // how often best play takes it, where it mixes
}

// A Move is a choice that the person has made.
type Move struct {
	Entries []int64 `json:"entries"`
	Name    string  `json:"name"`
	Turn    int     `json:"turn"`
	With    string  `json:"with,omitempty"` // the situation, in a few words
	Keeps   bool    `json:"keeps,omitempty"`
	Chosen  Option  `json:"chosen"`
	Best    Option  `json:"best"`
}

// An End is how a game came out.
type End struct {
	Result float64
	Shown  string // the result, as the program spells it
}
