package web

import (
	"fmt"
	"slices"
	"strings"

	"example.com/fluke/internal/game/guess"
	"example.com/fluke/internal/game/mu"
	"example.com/fluke/internal/game/rps"
)

// This file writes each game's rules as a lab program, for "What are the odds?".

// muRules names each score after its seat's token, since a player's own name may be any text.
func muRules(now stage) string {
	race := newRace(now.View.Board.(mu.Board), now.Options)
	var scores, dice []string
	for _, r := range race.Racers {
		name := strings.ToLower(r.Art)
		if r.Name != "Computer" && r.Computer {
			name += strings.TrimPrefix(r.Name, "Computer ")
		}
		scores, dice = append(scores, name), append(dice, name+"_die")
	}
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("# Everyone keeps the higher die.\nmiles = %d", race.Miles)
	for _, score := range scores {
		line("%s = 0", score)
	}
	line("rounds = 0\nrepeat until %s >= miles {", largest(scores))
	for _, die := range dice {
		line("  %s = highest(2d6)", die)
	}
	for i, die := range dice {
		line("  if %s > %s { %s += %[1]s }", die, largest(slices.Concat(dice[:i], dice[i+1:])), scores[i])
	}
	line("  rounds += 1\n}")
	for i, r := range race.Racers {
		label := strings.ReplaceAll(r.Name, `"`, "'") + " wins" // a double quote would end the label
		if r.Name == "Player" {
			label = "You win"
		}
		line(`"%s": %s >= miles`, label, scores[i])
	}
	line(`"Rounds": rounds`)
	return text.String()
}

func largest(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return "max(" + strings.Join(names, ", ") + ")"
}

const rpsThrow = `hand = {"rock", "paper", "scissors"}
beats(a, b) = a == lookup(b, "rock": "paper", "paper": "scissors", else: "rock")
`

const rpsChoices = `  you = choose one of hand
  computer = opponent chooses one of hand at the same time
`

// Up to these sizes the lab works out best play. Past them, a program follows a rule that is as good.
const mostChosenThrows, mostHiddenNumber = 50, 100

func rpsRules(now stage) string {
	const opening, outcomes = "# Neither side sees the other's throw.\n", `"You win": lead > 0
"A draw": lead == 0
"The computer wins": lead < 0
`
	switch rounds := now.View.Board.(rps.Board).Rounds; {
	case rounds > mostChosenThrows:
		return "# Against random throws, no way of\n# playing does better than another.\n" + rpsThrow +
			fmt.Sprintf("gain(a, b) = beats(a, b) - beats(b, a)\nlead = sum(times(%d, gain(d{hand}, d{hand})))\n", rounds) + outcomes + "\"Your lead\": lead\n"
	case rounds > 0:
		return opening + rpsThrow + fmt.Sprintf("lead = 0\nrepeat %d {\n", rounds) + rpsChoices +
			"  lead += beats(you, computer) - beats(computer, you)\n}\n" + outcomes + "maximize \"Your lead\": lead\n"
	}
	return opening + rpsThrow + "won = no\nthrows = 0\nrepeat {\n" + rpsChoices + `  throws += 1
  won = beats(you, computer)
  if you != computer { stop }
}
maximize "You win": won
"Throws": throws
`
}

func guessRules(now stage) string {
	board := now.View.Board.(guess.Board)
	return guessing(board.Max, "Guesses needed") + fmt.Sprintf("\"You win\": guesses <= %d\n", board.Tries)
}

func reverseRules(now stage) string { return guessing(now.View.Board.(guess.Board).Max, "Guesses") }

func guessing(highest int64, label string) string {
	if highest > mostHiddenNumber {
		return fmt.Sprintf("# Each guess is the middle of what is\n# left. No other way does better.\n%s%q: guesses\n", halving(highest), label)
	}
	return fmt.Sprintf(`# The guesser never sees the number.
secret = d%d seen by nobody
guesses = 0
repeat {
  guess = choose one of [1..%[1]d]
  guesses += 1
  if guess == secret { stop }
  too_low = guess < secret seen by player
}
minimize %q: guesses
`, highest, label)
}

func halving(highest int64) string {
	return fmt.Sprintf(`low = 1
high = %d
secret = d%[1]d
guesses = 0
repeat {
  guess = (low + high) // 2
  guesses += 1
  if guess == secret { stop }
  if guess < secret { low = guess + 1 }
  if guess > secret { high = guess - 1 }
}
`, highest)
}

// Holding returns the address of the lab, asking for this hand's chance when dice may be held and rolled again.
func (h hand) Holding() string { return string(linkTo(h.holdingRules()).Address()) }

func (h hand) holdingRules() string {
	return fmt.Sprintf(`# Three rolls, holding any dice.
hand = 5d%d
repeat 2 {
  held = choose any of hand
  hand = [held, (5 - size(held))d%[1]d]
}
maximize "%s": %s
`, yahtzeeSides, h.Name, h.question)
}
