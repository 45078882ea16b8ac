package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/fluke/internal/game"
	"example.com/fluke/internal/game/mu"
)

// options returns every option of the kind, from the request or by default.
func (k kind) options(r *http.Request) url.Values {
	options := url.Values{}
	for name, value := range k.defaults {
		if given := r.FormValue(name); r.Form.Has(name) {
			value = strings.Clone(strings.TrimSpace(given)) // or it would keep the whole request in memory
		}
		options.Set(name, value)
	}
	seatTheNamed(options, r.Form)
	return options
}

// query returns the options that differ from the defaults, as the end of an address.
func (k kind) query(options url.Values) string {
	changed := url.Values{}
	for name, value := range k.defaults {
		if options.Get(name) != value {
			changed[name] = options[name]
		}
	}
	if len(changed) == 0 {
		return ""
	}
	return "?" + changed.Encode()
}

// address returns the address that offers a game with these options.
func (k kind) address(options url.Values) string { return "/" + k.Name + k.query(options) }

// slips names each part of a link that was meant as an option, but would have no effect.
func (k kind) slips(query string) error {
	var slips []error
	given, err := url.ParseQuery(query)
	if err != nil {
		slips = append(slips, fmt.Errorf("the link is damaged (%w): join its options with &, and write %% as %%25", err))
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch meant := k.nearest(name); {
		case meant == "":
		case meant != name:
			slips = append(slips, fmt.Errorf("there is no option %q: did you mean %q?", name, meant))
		case len(slices.Compact(slices.Clone(given[name]))) > 1:
			slips = append(slips, fmt.Errorf("the link gives %q more than one value", name))
		}
	}
	if k.Name == "mu" {
		slips = append(slips, unseatedNames(given))
	}
	return errors.Join(slips...)
}

// ignored returns the parameters that are like no option. They are no error, since mail and school sites add their own.
func (k kind) ignored(given url.Values) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(given)), func(name string) bool { return k.nearest(name) != "" })
}

// nearest returns the option that name is, or is a misspelling of, or else "".
func (k kind) nearest(name string) (nearest string) {
	least := min(3, len(name)/2+1)
	for _, option := range slices.Sorted(maps.Keys(k.defaults)) {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), option); distance < least {
			nearest, least = option, distance
		}
	}
	return nearest
}

// number reads an option, which an error calls what.
func number(text, what string, low, high int64) (int64, error) {
	n, ok := game.Number(text)
	if !ok || n < low || n > high {
		return 0, fmt.Errorf("%s must be a whole number from %d to %d", what, low, high)
	}
	return n, nil
}

// Who may sit in a seat of Going to MU, which is otherwise empty.
const (
	person   = "person"
	computer = "computer"
)

// animals are the seats' tokens, and the names of people who give none.
var animals = [mu.MaxPlayers]string{"Fox", "Cat", "Frog", "Pig", "Chick", "Bunny"}

// seatOption returns the option that says who sits in a seat, counted from 0.
func seatOption(seat int) string { return fmt.Sprint("seat", seat+1) }

// nameOption returns the option that names the person in a seat, counted from 0.
func nameOption(seat int) string { return fmt.Sprint("name", seat+1) }

// seatTheNamed puts a person in each seat that is given a name and nothing else.
// It drops the names of other seats, which the form hides but still sends.
func seatTheNamed(options, given url.Values) {
	for i := range animals {
		seat, name := seatOption(i), nameOption(i)
		switch {
		case options.Get(name) == "":
		case !given.Has(seat):
			options.Set(seat, person)
		case options.Get(seat) != person:
			options.Set(name, "")
		}
	}
}

// unseatedNames reports the first name that a link gives to a seat without a person.
func unseatedNames(given url.Values) error {
	for i := range animals {
		seat, name := seatOption(i), given.Get(nameOption(i))
		if name != "" && given.Has(seat) && strings.TrimSpace(given.Get(seat)) != person {
			return fmt.Errorf("the name %q is for seat %d, which has no person in it", name, i+1)
		}
	}
	return nil
}

// playerNames returns the names of those seated, or none for the usual game,
// in which the rules call the one person "you".
func playerNames(options url.Values) ([]string, error) {
	var names []string
	for i, animal := range animals {
		switch sitter := options.Get(seatOption(i)); sitter {
		case person:
			name := cmp.Or(options.Get(nameOption(i)), animal)
			if strings.EqualFold(name, computer) { // the rules would play this person's turns
				return nil, fmt.Errorf("the person in seat %d cannot be called %q: pick the robot, or another name", i+1, name)
			}
			names = append(names, name)
		case computer:
			names = append(names, computer)
		case "":
		default:
			return nil, fmt.Errorf("seat %d must be %s, %s or empty, not %q", i+1, person, computer, sitter)
		}
	}
	switch {
	case len(names) == 0:
		return nil, fmt.Errorf("every seat is empty: the game is for %d to %d players", mu.MinPlayers, mu.MaxPlayers)
	case len(names) == 2 && names[0] == animals[0] && names[1] == computer:
		return nil, nil
	}
	return names, nil
}
