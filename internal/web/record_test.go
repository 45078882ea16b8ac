package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"reflect"
	"testing"
)

// A shelf is a store. A nil one keeps nothing, as when storage is full or forbidden.
type shelf map[string][]byte

func (s shelf) Load(id string) []byte { return s[id] }

func (s shelf) Save(id string, record []byte) {
	if s != nil {
		s[id] = record
	}
}

func (s shelf) Latest(string) string { return "" }

// visitWith returns a site that has just started, with nothing but the store.
func visitWith(t *testing.T, store shelf) visitor {
	v := newVisitor(t)
	v.site.games.store = store
	return v
}

func TestAStoredGameIsReplayed(t *testing.T) {
	for kind, options := range map[string]string{
		"mu": "miles=5&name1=Zo%C3%AB", "rps": "opponent=learner&rounds=5", "guess": "max=20", "reverse": "", "yahtzee": yahtzeeGuesses,
	} {
		store := shelf{}
		tabs := []visitor{visitWith(t, store), visitWith(t, store)}
		path := tabs[0].start(kind, options)
		now := tabs[0].look(path)
		for move := range 12 { // which is more than one game of each kind
			if now = tabs[move%2].move(path, move, now.sensible()); now.Move != move+1 {
				t.Fatalf("%s: a tab did not catch up at move %d", kind, move)
			}
		}
		if reloaded := visitWith(t, store).look(path); !reflect.DeepEqual(reloaded, now) {
			t.Errorf("%s: after a reload, got %+v, want %+v", kind, reloaded, now)
		}
	}
}

// The file holds games as the first release stored them, each with the board that it showed. It must not be recorded again.
func TestReleasedGamesOpenWhole(t *testing.T) {
	lines, err := os.ReadFile("testdata/released-games.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var (
			released struct {
				Record json.RawMessage
				Board  map[string]any
			}
			stored record
			now    struct {
				View struct{ Board map[string]any }
			}
		)
		if err := errors.Join(json.Unmarshal(line, &released), json.Unmarshal(released.Record, &stored)); err != nil {
			t.Fatal(err)
		}
		reply := visitWith(t, shelf{"OLD": released.Record}).send(http.MethodGet, "/"+stored.Kind+"/OLD", "", "Accept", "application/json")
		if err := json.Unmarshal(reply.Body.Bytes(), &now); err != nil {
			t.Fatalf("%s: status %d", released.Record, reply.Code)
		}
		for field, want := range released.Board {
			if got := now.View.Board[field]; !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %s is %v, want %v", released.Record, field, got, want)
			}
		}
	}
}

func TestAnUnreadableRecordHasExpired(t *testing.T) {
	for _, damage := range [][2]string{{`"version":1`, `"version":0`}, {`"rock"`, `"lizard"`}, {`"rps"`, `"mu"`}, {`"5"`, `"-5"`}, {"{", ""}} {
		store := shelf{}
		v := visitWith(t, store)
		path := v.start("rps", "rounds=5")
		v.move(path, 0, "rock")
		for id, record := range store {
			store[id] = bytes.Replace(record, []byte(damage[0]), []byte(damage[1]), 1)
		}
		visitWith(t, store).get(path, http.StatusGone, "New game")
	}
}

func TestPlayGoesOnWithoutAStore(t *testing.T) {
	v := visitWith(t, nil)
	path := v.start("rps", "rounds=5")
	v.move(path, 0, "rock")
	if now := v.move(path, 1, "rock"); now.View.Board.Played != 2 {
		t.Errorf("%d throws were played", now.View.Board.Played)
	}
}
