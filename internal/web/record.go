package web

import (
	"encoding/json"
	"net/url"
)

// A gameStore keeps games for longer than the process runs. The single file
// needs one, because a reload starts it afresh. A store that is full or
// forbidden tells the player so itself, and play goes on from memory.
type gameStore interface {
	// Load returns what was last saved under id, or nil.
	Load(id string) []byte
	Save(id string, record []byte)
	// Latest returns the id last saved with a game of that kind, or "".
	Latest(kind string) string
}

// recordVersion must change with anything that would replay a record as another
// game: its format, the rules, or how they draw. Older records must still open.
const recordVersion = 1

// A record is all that it takes to play a game again to where it stands.
type record struct {
	Version int        `json:"version"`
	Kind    string     `json:"kind"`
	Options url.Values `json:"options"`
	Seed    uint64     `json:"seed,string"`
	Answers []string   `json:"answers"`
}

// follow saves the record, and saves it again after each of the session's moves.
func (r record) follow(s *session, store gameStore, id string) {
	save := func() {
		text, _ := json.Marshal(r) // it holds only strings and whole numbers
		store.Save(id, text)
	}
	s.taken = func(answer string) {
		r.Answers = append(r.Answers, answer)
		save()
	}
	save()
}

// replay returns nil if the record is damaged.
func (r record) replay(k kind) *session {
	s, err := newSession(k, r.Options, r.Seed)
	if err != nil {
		return nil
	}
	for move, answer := range r.Answers {
		if s.play(move, answer).Refusal != "" {
			return nil
		}
	}
	return s
}

// optionsOf returns the options of a game in memory or in the store, or nil.
func (t *table) optionsOf(kind, id string) url.Values {
	if s := t.find(kind, id, false); s != nil {
		return s.options
	}
	var stored record
	if t.store == nil || id == "" || json.Unmarshal(t.store.Load(id), &stored) != nil || stored.Kind != kind {
		return nil
	}
	return stored.Options
}

// restore returns the stored game if it is further on than the one in memory,
// which may be nil. Another tab has its own memory, but the same store.
func (t *table) restore(k kind, id string, inMemory *session) *session {
	var stored record
	if json.Unmarshal(t.store.Load(id), &stored) != nil || stored.Version != recordVersion || stored.Kind != k.Name {
		return inMemory
	}
	if inMemory != nil && inMemory.look().Move >= len(stored.Answers) {
		return inMemory
	}
	s := stored.replay(k)
	if s == nil {
		return inMemory
	}
	stored.follow(s, t.store, id)
	t.replace(id, s)
	return s
}
