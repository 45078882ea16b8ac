// Package web plays the games and answers the lab's questions in a browser.
//
// Every page is drawn on the server and works without scripts. The scripts add
// movement, speech and answers as one types; they know no rule of any game.
package web

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"example.com/fluke/internal/web/worker"
)

// Limits on a request.
const (
	maxBody     = 16 << 10
	maxHeader   = 512 << 10 // room for the longest program in a link, with every byte escaped
	readTimeout = 30 * time.Second
	idleTimeout = 2 * time.Minute
	stopTimeout = time.Second
	labTime     = 9 * time.Second // which leaves time to reply within ten
)

// serverBytes has room for a full table of the largest games, and the lab's recent answers.
const serverBytes = 160 << 20

// Serve answers visitors until ctx ends, then lets the replies under way finish.
// Command is a command line that runs [Work] in a new process.
// Serve tunes the whole process's garbage collector and scheduler.
func Serve(ctx context.Context, listener net.Listener, command []string) error {
	// A class's games make a small heap, which by default is collected so often that moves wait for it.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(serverBytes)
	s := newSite(worker.NewSolver(worker.NewLanes(command).Run, labTime)) // which sizes the lab by the real number of cores
	s.coaches.hire = worker.Processes(command)
	// Starting a worker holds up one of the scheduler's processors, and so does collecting. Two would leave none for moves.
	before := runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), 4))
	defer runtime.GOMAXPROCS(before)
	return s.serve(ctx, listener)
}

func (s *site) serve(ctx context.Context, listener net.Listener) error {
	defer s.coaches.dismissAll()
	s.origins = listenersOrigins(listener.Addr())
	server := &http.Server{
		Handler:           guard(s.routes(), isLoopback(listener.Addr().String())),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes:    maxHeader,
		ReadHeaderTimeout: readTimeout / 3,
		ReadTimeout:       readTimeout,
		WriteTimeout:      readTimeout,
		IdleTimeout:       idleTimeout,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		// Browsers open connections ahead of need, and Shutdown would wait for them.
		return server.Close()
	}
	return nil
}

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// guard keeps other sites from using next through a visitor's browser. On
// loopback that includes a site whose name has been pointed at this machine.
func guard(next http.Handler, loopback bool) http.Handler {
	next = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(next, maxBody))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		// Under no-referrer a form's Origin is "null", which is all that the
		// cross-origin check has to go by on a classroom's plain HTTP.
		header.Set("Referrer-Policy", "same-origin")
		if loopback && !isLoopback(r.Host) {
			http.Error(w, "This server answers only to localhost. Start it with --addr to open it to other devices.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// isLoopback reports whether a host, with or without a port, can only mean this machine.
func isLoopback(hostport string) bool {
	host := (&url.URL{Host: hostport}).Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback()
	}
	return strings.EqualFold(strings.TrimSuffix(host, "."), "localhost")
}
