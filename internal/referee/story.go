package referee

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/roll"
	"example.com/fluke/internal/printable"
)

// How much is shown.
const (
	maxBeats  = 40 // of a story; the middle of a longer one is left out
	maxPieces = 30 // of a pool; a larger one is counted
)

// A teller gathers the story of a replay.
type teller struct {
	beats   []play.Beat
	omitted bool
	begun   bool       // someone has chosen, so that what follows is more than setting up
	held    *play.Beat // the computer's part of two choices at the same time, until the person has made theirs

	scoring bool             // nothing has been rolled or chosen since the person chose a word
	points  map[int64]string // what each such word then added to a score
}

// A nameValue is the entries of a name. They ascend, but for cards that lie as they were dealt.
type nameValue struct {
	entries []int64
	whole   []int64 // before the pool began to lose entries
}

func (t *teller) story() []play.Beat {
	if t.omitted {
		return slices.Insert(t.beats, 1, play.Beat{Lead: "Much happens, and then"})
	}
	return t.beats
}

func (t *teller) add(beat play.Beat) {
	if len(t.beats) == maxBeats {
		t.beats, t.omitted = slices.Delete(t.beats, 1, 2), true
	}
	t.beats = append(t.beats, beat)
}

// mention adds to the latest beat, or starts another for a further roll, or for a name that it has had already.
func (t *teller) mention(name play.Name, rolled bool) {
	last := len(t.beats) - 1
	if last < 0 || slices.ContainsFunc(t.beats[last].Names, func(n play.Name) bool { return rolled || n.Label == name.Label }) {
		t.add(play.Beat{Names: []play.Name{name}})
		return
	}
	if names := t.beats[last].Names; len(names) > 0 && name.Change == "+"+names[len(names)-1].Value.String() {
		name.Change = "" // it is what was just rolled
	}
	t.beats[last].Names = append(t.beats[last].Names, name)
}

// telling reports whether the replay has come to what the person has not seen yet.
func (r *replay) telling() bool {
	return !r.preview && r.made == len(r.record.Taken)+int(plan.OneIf(r.record.Answer != nil))
}

func (r *replay) sees(v *plan.Var) bool { return !v.Hidden && v.HiddenFrom&r.side == 0 }

func (r *replay) Did(step *roll.Step) error {
	dice, rolled := r.rolled(step)
	if _, deals := step.Step.(*plan.Deal); rolled || deals {
		r.scoring = false
	}
	switch x := step.Step.(type) {
	case *plan.Choose:
		r.set(x.Var, false)
		r.chose(x)
	case *plan.Bind:
		r.bound(x, dice, rolled)
	case *plan.Until:
		r.gave(x.Var)
	case *plan.Deal:
		r.set(x.Rest, true)
		r.gave(x.Hand)
	case *plan.Ask:
		r.asked(x, step.Value, dice)
	case *plan.Branch, *plan.Repeat, *plan.Given, *plan.Stop:
		r.unnamed(dice)
	}
	if r.preview && r.made == len(r.record.Taken) && !r.scoring {
		return errHalt
	}
	return nil
}

// rolled returns the dice of a step that are to be told. Where there are secrets, the person sees only names.
func (r *replay) rolled(step *roll.Step) (dice play.Pieces, rolled bool) {
	inner := step.Inner
	for _, term := range step.Terms {
		if term.Call != nil {
			inner = append(slices.Clip(inner), *term.Call)
			continue
		}
		if term.Node.About().Rolls.Max == 0 {
			continue
		}
		rolled = true
		if _, symbols := term.Node.(*plan.Each); !symbols && !r.secrets && r.telling() {
			for _, die := range term.Dice[:min(len(term.Dice), maxPieces+1)] {
				dice = append(dice, r.piece(term.Node.About().Kind, r.isDice(term.Node), die.Face))
			}
		}
	}
	for i := range inner {
		more, rolledThere := r.rolled(&inner[i])
		dice, rolled = append(dice, more...), rolled || rolledThere
	}
	if len(dice) > maxPieces {
		dice = nil
	}
	return dice, rolled
}

// set notes the value that v has just been given, and returns the one before.
func (r *replay) set(v *plan.Var, shrinks bool) (before []int64) {
	now := &nameValue{entries: slices.Clone(r.roller.Value(v))}
	if v.Kind != plan.Card || r.offered[v.Index] {
		slices.Sort(now.entries)
	}
	now.whole = now.entries
	if old := r.values[v.Index]; old != nil {
		if before = old.entries; shrinks {
			now.whole = old.whole
		}
	}
	r.values[v.Index] = now
	return before
}

func (r *replay) gave(v *plan.Var) {
	if r.set(v, false); r.sees(v) && r.telling() {
		r.mention(r.name(v), true)
	}
}

func (r *replay) unnamed(dice play.Pieces) {
	if len(dice) > 0 {
		r.mention(play.Name{Dice: dice}, true)
	}
}

func (r *replay) chose(choice *plan.Choose) {
	computer, verb := choice.Side() != r.side, "choose"
	if r.keeps(choice) {
		verb = "keep"
	}
	beat := play.Beat{Lead: "You " + verb, Computer: computer, Took: r.pieces(choice.Var, r.values[choice.Var.Index].entries)}
	if len(beat.Took) == 0 {
		beat.Took = play.Pieces{{Look: play.Word, Text: play.None}}
	}
	if computer {
		beat.Lead = "The computer " + verb + "s"
	}
	r.begun, r.scoring = true, !computer && choice.Var.Kind == plan.Word && !choice.Var.Pool
	held := r.held
	r.held = nil
	switch {
	case computer && !r.sees(choice.Var):
	case computer && r.answeredAtOnce(choice):
		r.held = &beat
	case r.telling():
		if r.add(beat); held != nil {
			r.add(*held)
		}
	}
}

// answeredAtOnce reports whether a choice is the first of two that are made at the same time.
func (l *layout) answeredAtOnce(choice *plan.Choose) bool {
	return choice.Index+1 < len(l.plan.Choices) && l.plan.Choices[choice.Index+1].Simultaneous
}

// keeps reports whether a choice is of some dice among several.
func (l *layout) keeps(choice *plan.Choose) bool {
	return !takesOne(choice) && l.dice[choice.Var.Index]
}

func takesOne(choice *plan.Choose) bool {
	count, ok := choice.Count.(*plan.Const)
	return ok && count.N == 1
}

func (r *replay) bound(bind *plan.Bind, dice play.Pieces, rolled bool) {
	v := bind.Var
	before := r.set(v, takesFrom(bind))
	if !r.scoring && !r.telling() {
		return
	}
	now, change := r.values[v.Index].entries, ""
	grows := before != nil && slices.Contains(plan.FreeVars(bind.Value), v)
	if _, adds := bind.Value.(*plan.Binary); grows && adds && v.Kind.IsNumber() && r.sees(v) {
		if change = r.plan.Words.Show(v.Kind, now[0]-before[0]); now[0] > before[0] {
			change = "+" + change
		}
		if r.scoring {
			r.points[r.previous.taken[0]], r.scoring = change, false
		}
	}

	switch {
	case !r.telling(), bind.Implied:
	case !r.sees(v):
		r.unnamed(dice)
	case rolled:
		name := r.name(v)
		if !v.Pool && dice.String() != name.Value.String() {
			name.Dice = dice
		}
		r.mention(name, true)
	case r.clues[bind.Value.About().Span.Start] || !r.isDull(bind, before, grows):
		name := r.name(v)
		if change != "" && before[0] != 0 {
			name.Change = change
		}
		r.mention(name, false)
	}
}

// isDull reports whether a step that rolled nothing has no news for the person.
func (r *replay) isDull(bind *plan.Bind, before []int64, grows bool) bool {
	v, copied, constant := bind.Var, plan.Reads(bind.Value), isConstant(bind.Value)
	switch {
	case copied != nil && r.sees(copied), r.offered[v.Index], v.Pool && (grows || !r.secrets):
		return true // they have seen it, or are about to
	case r.setup[bind.Value.About().Span.Start]:
		return v.Kind != plan.Word || !r.begun || r.chosen[v.Index]
	case before == nil:
		return r.isUnset(v) && !r.secrets
	}
	return (constant || grows) && slices.Equal(before, r.values[v.Index].entries)
}

// asked ends the game at its goal, and tells the answers to the questions after it.
func (r *replay) asked(ask *plan.Ask, value int64, dice play.Pieces) {
	if ask.Goal == plan.NoGoal {
		if ask.Value != nil && r.position.End != nil {
			r.add(play.Beat{Names: []play.Name{{Label: printable.Line(ask.Label), Value: play.Pieces{r.piece(ask.Kinds[0], false, value)}}}})
		}
		return
	}
	r.unnamed(dice)
	r.position.End = &play.End{Result: float64(value) / r.scale(), Shown: r.plan.Words.Show(ask.Kinds[0], value)}

	// The last board keeps the names that last the whole game, and turns the secrets face up.
	shown, revealed := plan.FreeVars(ask.Value), play.Beat{Lead: "The secrets are out"}
	for _, v := range r.sites[cmp.Or(r.previous.choice, r.plan.Choices[0]).Index].live {
		if r.certain[v.Index] || !r.sees(v) {
			shown = append(shown, v)
		}
	}
	for _, v := range r.named(shown) {
		if r.position.Names = append(r.position.Names, r.name(v)); !r.sees(v) {
			revealed.Names = append(revealed.Names, r.name(v))
		}
	}
	if len(revealed.Names) > 0 {
		r.add(revealed)
	}
}

// isUnset reports whether v is a flag that the person sees to be no, which goes without saying.
func (r *replay) isUnset(v *plan.Var) bool {
	return v.Kind == plan.YesNo && !v.Pool && v.Changes && r.sees(v) && r.values[v.Index].entries[0] == 0
}

// named returns those of some Vars that are worth a place on the board, in order and one for each name. A deck that lies face down is not.
func (r *replay) named(all []*plan.Var) (vars []*plan.Var) {
	for _, v := range slices.SortedFunc(slices.Values(all), func(v, w *plan.Var) int { return v.Index - w.Index }) {
		if !v.Hidden && !r.constant[v.Index] && r.values[v.Index] != nil && !r.isUnset(v) && (r.sees(v) || !r.decks[v.Index]) {
			vars = append(slices.DeleteFunc(vars, func(other *plan.Var) bool { return other.Name == v.Name }), v)
		}
	}
	return vars
}

// name returns v with its value, which is face down if it is a secret and the game goes on.
func (r *replay) name(v *plan.Var) play.Name {
	name, value := play.Name{Label: label(r.own(v.Name))}, r.values[v.Index]
	switch {
	case !r.sees(v) && r.position.End == nil:
		name.Value = play.Pieces{{Look: play.FaceDown, Text: "?"}}
	case len(value.entries) > maxPieces:
		name.Value = play.Pieces{{Look: play.Word, Text: fmt.Sprint(len(value.entries), " in all")}}
	case len(value.whole) > maxPieces || v.Kind == plan.Card:
		name.Value = r.pieces(v, value.entries)
	default:
		name.Value = r.remaining(v, value.whole, value.entries)
	}
	return name
}

// remaining returns the pieces of a whole pool, where those that are not left are gone. Both ascend.
func (r *replay) remaining(v *plan.Var, whole, left []int64) play.Pieces {
	pieces := r.pieces(v, whole)
	for i, entry := range whole {
		if pieces[i].Gone = len(left) == 0 || left[0] != entry; !pieces[i].Gone {
			left = left[1:]
		}
		if r.isCard(v) {
			if pieces[i].Look = play.Box; pieces[i].Gone {
				pieces[i].Note = strings.TrimPrefix(r.points[entry], "+")
			}
		}
	}
	return pieces
}

func (l *layout) pieces(v *plan.Var, entries []int64) play.Pieces {
	pieces := make(play.Pieces, len(entries))
	for i, entry := range entries {
		pieces[i] = l.piece(v.Kind, l.dice[v.Index], entry)
	}
	return pieces
}

func (l *layout) piece(kind plan.Kind, isDie bool, n int64) play.Piece {
	text := printable.Line(l.plan.Words.Show(kind, n))
	switch {
	case kind == plan.Card:
		rank, _, _ := strings.Cut(text, " ")
		if rank != "10" {
			rank = strings.ToUpper(rank[:1])
		}
		return play.Piece{Look: play.Card, Text: rank + [...]string{"♣", "♦", "♥", "♠"}[n%4], Long: text}
	case !kind.IsNumber():
		return play.Piece{Look: play.Word, Text: text}
	case isDie && kind == plan.Numeric && 1 <= n && n <= 6:
		return play.Piece{Look: play.Die, Text: text}
	}
	return play.Piece{Look: play.Number, Text: text}
}

// fromAcross has the first words of names that speak from the player's seat, as the opponent would say them.
var fromAcross = map[string]string{
	"your": "computer", "you": "computer", "computer": "your", "player": "computer", "opponent": "your",
	"my": "their", "their": "my", "mine": "theirs", "theirs": "mine", "me": "them", "them": "me",
	"won": "computer won", "wins": "computer wins", "winnings": "computer winnings",
}

// own turns a name such as your_score round, for a person who has taken the opponent's side.
func (r *replay) own(name string) string {
	first, _, _ := strings.Cut(name, "_")
	turned, speaks := fromAcross[strings.ToLower(first)]
	switch {
	case !speaks || !r.record.Opponent:
		return name
	case turned == "your" && first == name:
		return "you"
	}
	return turned + name[len(first):]
}

// label writes a name such as your_score as "Your score".
func label(name string) string {
	letters := []rune(printable.Line(strings.ReplaceAll(name, "_", " ")))
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}
