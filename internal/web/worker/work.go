package worker

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Limits on a worker's memory.
const (
	SoftBytes = 96 << 20  // past which garbage is collected eagerly
	HardBytes = 144 << 20 // past which the worker gives up
)

const chunkBytes = 64 << 10

// An order is what a worker is sent.
type order struct {
	Task
	QuickBytes uint64 // past which the worker says that it has grown
	Stay       bool   // another order may follow
}

// A message is part of a worker's reply. The last has Done or Refusal set.
type message struct {
	Chunk   []byte  `json:",omitempty"`
	Grown   bool    `json:",omitempty"`
	Done    bool    `json:",omitempty"`
	Refusal Refusal `json:",omitempty"`
}

// chunks sends what is written to it as messages.
type chunks chan<- message

func (c chunks) Write(p []byte) (int, error) {
	c <- message{Chunk: append([]byte(nil), p...)}
	return len(p), nil
}

// Work is the whole life of a worker: a process that performs tasks for the
// server. In a process of its own, a task can be stopped at any moment and put
// behind the games, and its garbage cannot hold their moves up.
// The server keeps in open for as long as it wants answers.
func Work(in io.Reader, out io.Writer, perform Func) error {
	runtime.GOMAXPROCS(1)
	debug.SetMemoryLimit(SoftBytes)
	orders, failed := make(chan order), make(chan error, 2)
	go func() {
		for decoder := json.NewDecoder(in); ; {
			var o order
			if err := decoder.Decode(&o); err != nil {
				failed <- err
				return
			}
			orders <- o
		}
	}()
	for stay := true; stay; {
		var err error
		select {
		case o := <-orders:
			stay, err = o.fill(json.NewEncoder(out), perform, failed)
		case err = <-failed:
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// fill performs an order within the limit on memory, and reports whether the worker should wait for another.
func (o order) fill(replies *json.Encoder, perform Func, failed chan error) (stay bool, err error) {
	messages := make(chan message)
	go func() {
		w := bufio.NewWriterSize(chunks(messages), chunkBytes)
		err := perform(context.Background(), o.Task, w)
		if refusal, ok := errors.AsType[Refusal](err); ok {
			messages <- message{Refusal: refusal}
		} else if err = errors.Join(err, w.Flush()); err != nil {
			failed <- err
		} else {
			messages <- message{Done: true}
		}
	}()
	for watch, grown := time.Tick(10*time.Millisecond), false; ; {
		var m message
		select {
		case m = <-messages:
		case err := <-failed:
			return false, err
		case <-watch:
			switch held := heldBytes(); {
			case held > HardBytes:
				m.Refusal = ErrTooBig
			case held > o.QuickBytes && !grown:
				m.Grown, grown = true, true
			default:
				continue
			}
		}
		if err := replies.Encode(m); err != nil || m.Done || m.Refusal != "" {
			return o.Stay && m.Refusal != ErrTooBig, err
		}
	}
}

func heldBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
