// Package referee runs a lab program as a game between a person and best play.
//
// A game is its seed and the person's moves. To find where one stands, the referee rolls the program
// from the start: it replays those moves, asks the solution for the other side's, and halts at the
// first choice that the person has yet to make. So it keeps nothing but the solution, which a class can share.
//
// No game has code of its own. What to show is read from the program. In
//
//	repeat 13 {
//	  hand = 5d6
//	  box = choose one of open
//	  open = without(open, [box])
//	  score += points(box, hand)
//	}
//
// hand, open and score may still be read at the choice, so they are on the board. The entries of hand come
// from six-sided dice, so they have pips. The pool open only loses entries, so it is drawn whole with
// those crossed out, and as they are words it is a score card: beside each stands what it adds to score.
package referee

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/play"
	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/plan"
	"example.com/fluke/internal/lab/roll"
	"example.com/fluke/internal/lab/solve/best"
	"example.com/fluke/internal/printable"
)

// Limits on one game.
const (
	maxMoves = 2000    // of the person
	maxDeals = 100_000 // that the givens may rule out
)

// ErrNoChoice says that a program is no game.
var ErrNoChoice = errors.New("this program has no choice, so there is nothing to play. Add a choice and a goal, as in:\n" +
	"  die = d6\n  again = choose one of {yes, no}\n  if again { die = d6 }\n  maximize \"Score\": die")

// Cover returns what there is to know of a game before it is solved, or [ErrNoChoice].
func Cover(program *lab.Program) (play.Cover, error) {
	if !program.HasChoices() {
		return play.Cover{}, ErrNoChoice
	}
	rules := program.Rules(0)
	title, rest, _ := strings.Cut(openingComment(rules.Goal().Span.Source.Text), "\n")
	cover := play.Cover{
		Title: cmp.Or(title, "Your game"), Rules: strings.Join(strings.Fields(rest), " "),
		HasOpponent: slices.ContainsFunc(rules.Choices, func(c *plan.Choose) bool { return c.Opponent }),
	}
	for _, axis := range program.Axes() {
		setting := play.Setting{Label: label(axis.Name)}
		for _, value := range axis.Values {
			setting.Values = append(setting.Values, printable.Line(value.Text))
		}
		cover.Settings = append(cover.Settings, setting)
	}
	return cover, nil
}

// openingComment returns the lines of the comment that starts a program, up to the first blank line.
func openingComment(program string) string {
	var comment strings.Builder
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(program))) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
			break
		}
		comment.WriteString(printable.Line(strings.TrimSpace(strings.TrimLeft(line, "#"))) + "\n")
	}
	return strings.TrimSpace(comment.String())
}

// A Table is one row of a program, solved and ready to play. Goroutines may share it.
type Table struct {
	solved *lab.Solved
	layout
	stakes bool // the goal is won or lost by its sign
}

// New works out best play for a row. Its errors are those of [lab.Program.Odds], and [ErrNoChoice].
func New(ctx context.Context, program *lab.Program, row int, o lab.Options) (*Table, error) {
	if len(program.Rules(row).Choices) == 0 {
		return nil, ErrNoChoice
	}
	solved, err := program.Solve(ctx, row, o)
	if err != nil {
		return nil, err
	}
	return &Table{solved, newLayout(solved.Rules), goesBothWays(solved.Plan)}, nil
}

// goesBothWays reports whether a goal can end both above and below 0.
func goesBothWays(p *plan.Plan) bool {
	const narrow, trials = 1 << 32, 40
	values := p.Goal().Value.About().Value
	if signed := values.Min < 0 && values.Max > 0; !signed || !values.Wider(narrow) {
		return signed
	}
	// A total that grows in a loop has the widest range, whatever its sign, so some games must tell.
	var above, below bool
	dice, roller := rand.New(rand.NewPCG(1, 1)), roll.New(p)
	answers, goal := make([]int64, len(p.Questions())), slices.Index(p.Questions(), p.Goal())
	for range trials {
		if asked, err := roller.Trial(dice, answers); err == nil && asked > goal {
			above, below = above || answers[goal] > 0, below || answers[goal] < 0
		}
	}
	return above && below
}

// Bytes returns about how much memory the table holds.
func (t *Table) Bytes() int64 { return t.solved.Bytes }

// Position is a [play.Referee].
func (t *Table) Position(record play.Record) (play.Position, error) {
	r, err := t.replay(record, false)
	if err != nil && !errors.As(err, new(game.Refusal)) {
		err = game.Refuse("The game cannot go on from there: %s", printable.Line(err.Error()))
	}
	return r.position, err
}

// errHalt ends a replay that has found what it was for.
var errHalt = errors.New("halted")

// A replay is one run of the program. It is a [roll.Follower].
type replay struct {
	*Table
	record  play.Record
	side    plan.Sides // the person's
	preview bool       // it is only for what the last move scores
	roller  *roll.Roller
	mixer   *rand.Rand // for a computer that mixes its options

	made     int                // of the person's moves
	previous previous           // of those
	passes   map[int]int64      // of each loop, by where it starts in the text
	values   map[int]*nameValue // by Var.Index
	teller

	position play.Position
}

type previous struct {
	choice *plan.Choose
	loop   *plan.Repeat
	pass   int64
	turn   int
	taken  []int64
}

func (t *Table) replay(record play.Record, preview bool) (*replay, error) {
	dice, roller := rand.New(rand.NewPCG(record.Seed, 1)), roll.New(t.solved.Plan)
	for range maxDeals {
		r := &replay{
			Table: t, record: record, side: plan.Player, preview: preview, roller: roller, mixer: rand.New(rand.NewPCG(record.Seed, 2)),
			passes: map[int]int64{}, values: map[int]*nameValue{}, teller: teller{points: map[int64]string{}},
		}
		if record.Opponent {
			r.side = plan.Opponent
		}
		err := roller.Follow(dice, r)
		switch {
		case errors.Is(err, errHalt), r.position.End != nil: // a fault in a later question takes nothing from the game
			r.position.Goal, r.position.Story = t.goalFor(r.side), r.story()
			return r, nil
		case err != nil:
			return r, err
		}
	}
	return new(replay), errors.New("its givens rule out nearly every deal")
}

func (t *Table) goalFor(side plan.Sides) play.Goal {
	title := printable.Line(t.goal.Label)
	if v := plan.Reads(t.goal.Value); v != nil && v.Name == title {
		title = label(title)
	}
	return play.Goal{
		Label:    title,
		Expected: t.solved.Value / t.scale(),
		Lower:    (t.goal.Goal == plan.Minimize) == (side == plan.Player),
		YesNo:    t.goal.YesNo,
		Stakes:   t.stakes,
		TwoSided: t.sides == plan.BothSides,
	}
}

// scale returns how many of the solution's units make 1.
func (t *Table) scale() float64 { return float64(t.goal.Kinds[0].Scale()) }

func (r *replay) Pass(loop *plan.Repeat, number int64) { r.passes[loop.Span.Start] = number }

func (r *replay) Choose(choice *plan.Choose, offered []int64) (taken []int64, err error) {
	r.scoring = false
	switch {
	case r.preview && r.made == len(r.record.Taken):
		return nil, errHalt
	case choice.Side() != r.side:
		return r.draw(r.options(choice)), nil
	case r.made < len(r.record.Taken):
		taken = r.record.Taken[r.made]
	case r.made == len(r.record.Taken) && r.record.Answer != nil:
		if r.position.Move, err = r.judge(r.ask(choice, offered), *r.record.Answer); err != nil {
			return nil, err
		}
		taken = r.position.Move.Entries
	case r.made >= maxMoves:
		return nil, game.Refuse("That would take the game past its limit of %d moves.", maxMoves)
	default:
		q := r.ask(choice, offered)
		r.position.Choice, r.position.Names = r.show(q), q.names
		return nil, errHalt
	}
	r.made, r.previous = r.made+1, previous{choice: choice, loop: r.sites[choice.Index].outermost(), turn: r.turn(choice), taken: taken}
	if loop := r.previous.loop; loop != nil {
		r.previous.pass = r.passes[loop.Span.Start]
	}
	return taken, nil
}

func (r *replay) options(choice *plan.Choose) []best.Option {
	var values [][]int64
	for _, v := range r.solved.Reads(choice) {
		values = append(values, r.roller.Value(v))
	}
	return r.solved.Options(choice, values)
}

// draw makes the computer's move.
func (r *replay) draw(options []best.Option) (taken []int64) {
	left := r.mixer.Float64()
	for _, option := range options {
		if option.Share > 0 && left >= 0 {
			taken, left = option.Take, left-option.Share
		}
	}
	return taken
}

// turn numbers the person's turns. Their moves in one pass of an outermost loop make one turn.
func (r *replay) turn(choice *plan.Choose) int {
	if loop := r.sites[choice.Index].outermost(); loop != nil && loop == r.previous.loop && r.passes[loop.Span.Start] == r.previous.pass {
		return r.previous.turn
	}
	return r.previous.turn + 1
}

type ranked struct {
	entries []int64
	play.Option
}

// rank returns the options of a question, the best for the person first.
func (r *replay) rank(q question) []ranked {
	sign := 1.0
	if r.goalFor(r.side).Lower {
		sign = -1
	}
	top, bottom := math.Inf(-1), math.Inf(1)
	for _, option := range q.options {
		if !option.Endless {
			top, bottom = max(top, sign*option.Value), min(bottom, sign*option.Value)
		}
	}
	if top < bottom {
		top, bottom = sign*r.solved.Value, sign*r.solved.Value
	}
	ranking := make([]ranked, len(q.options))
	for i, option := range q.options {
		if option.Endless { // it has no value, and counts as the worst that has
			option.Value = sign * bottom
		}
		const nearTie = 1e-4 // the values of a mix are not quite level, as it is found by iteration
		cost := (top - sign*option.Value) / r.scale()
		if option.Best || cost < nearTie && r.secrets && r.sides == plan.BothSides {
			option.Value, cost = sign*top, 0
		}
		ranking[i] = ranked{option.Take, play.Option{Value: option.Value / r.scale(), Cost: cost, Share: option.Share}}
	}
	slices.SortStableFunc(ranking, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.Cost, b.Cost), cmp.Compare(b.Share, a.Share)) })
	return ranking
}

// option spells a ranked option out. It gives a share only where best play mixes.
func (r *replay) option(q question, o ranked) play.Option {
	const rare = 0.005
	if o.Take = r.pieces(q.choice.Var, o.entries); o.Share < rare || o.Share > 1-rare {
		o.Share = 0
	}
	return o.Option
}

// judge reads an answer, and values it.
func (r *replay) judge(q question, answer string) (*play.Move, error) {
	entries, err := r.read(q, answer)
	if err != nil {
		return nil, err
	}
	ranking := r.rank(q)
	chosen := ranking[slices.IndexFunc(ranking, func(o ranked) bool { return slices.Equal(o.entries, entries) })]
	if chosen.Cost == 0 {
		ranking[0] = chosen
	}
	return &play.Move{
		Entries: entries, Name: q.choice.Var.Name, Turn: r.turn(q.choice), With: situation(q), Keeps: r.keeps(q.choice),
		Chosen: r.option(q, chosen), Best: r.option(q, ranking[0]),
	}, nil
}
