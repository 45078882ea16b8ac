//go:build js

// The engine is the part of the single file that runs as WebAssembly. One Web
// Worker runs it to serve the pages, and others to perform the lab's tasks.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime/debug"

	"example.com/fluke/internal/web"
	"example.com/fluke/internal/web/worker"
)

func main() {
	debug.SetGCPercent(400) // by default so small a heap is collected every few questions
	debug.SetMemoryLimit(worker.SoftBytes)
	pages := web.Handler(web.Host{Run: elsewhere(0), Hire: hire, Store: store{}, Origin: origin()})
	export("serve", func(ctx context.Context, r request, w io.Writer) (response, error) { return serve(ctx, pages, r, w) })
	export("perform", performHere)
	select {}
}

// An outcome is how a task ended.
type outcome struct {
	Refusal  worker.Refusal `json:"refusal"`
	Outgrown bool           `json:"outgrown"` // the shell ended its worker, for want of memory
}

var residents int // so far

// hire is a [worker.Hire]. The shell starts a resident's Web Worker at its first task.
func hire(ctx context.Context) (worker.Func, error) {
	residents++
	id := residents
	context.AfterFunc(ctx, func() { _, _ = call[any](context.Background(), "dismiss", id, io.Discard) }) // it cannot fail
	return elsewhere(id), nil
}

// elsewhere returns what gives tasks to a resident or, for 0, to any worker.
func elsewhere(resident int) worker.Func {
	return func(ctx context.Context, t worker.Task, w io.Writer) error {
		return performElsewhere(ctx, resident, t, w)
	}
}

// A task travels as text, because JavaScript would round its seed.
func performElsewhere(ctx context.Context, resident int, t worker.Task, w io.Writer) error {
	text, err := json.Marshal(t)
	if err != nil {
		return err
	}
	o, err := call[outcome](ctx, "perform", []any{string(text), resident}, w)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, errRejected):
		return worker.ErrCrashed
	case o.Outgrown:
		return worker.ErrTooBig
	case o.Refusal != "":
		return o.Refusal
	}
	return err
}

var performer web.Performer

func performHere(ctx context.Context, text string, w io.Writer) (outcome, error) {
	var t worker.Task
	if err := json.Unmarshal([]byte(text), &t); err != nil {
		return outcome{}, err
	}
	err := performer.Perform(ctx, t, w)
	if refusal, ok := errors.AsType[worker.Refusal](err); ok {
		return outcome{Refusal: refusal}, nil
	}
	return outcome{}, err
}

// A store keeps games in the browser's storage, which only the shell can reach.
// A game that cannot be saved is still in memory and the shell says so, so failures are let pass.
type store struct{}

func (store) Load(id string) []byte {
	record, _ := call[string](context.Background(), "load", id, io.Discard)
	return []byte(record)
}

func (store) Latest(kind string) string {
	id, _ := call[string](context.Background(), "latest", kind, io.Discard)
	return id
}

func (store) Save(id string, record []byte) {
	_, _ = call[any](context.Background(), "save", []string{id, string(record)}, io.Discard)
}
