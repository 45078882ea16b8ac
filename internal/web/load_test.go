package web

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var fiveGames = []string{"/mu?hints=on", "/mu?miles=30&seat3=person&seat4=person&seat5=computer&seat6=person", "/rps?opponent=learner&rounds=20", "/guess", "/reverse", "/yahtzee?" + yahtzeeGuesses}

// heavyQuestions each take seconds and much memory. The number makes each asking a new one.
var heavyQuestions = []string{
	"for n in 1..50; x = (n+100)d30; straight(x) * matches(x) + sum(x) + distinct(x) > 1700 + %d",
	"x = d1000; y = d1000; z = d1000; x*y + y*z + z*x > %d",
	"matches(5000d1000000) + %d",
}

// BenchmarkClassroom has 300 players each move about four times a second, on
// connections of their own, while the lab is asked more heavy questions than it
// has room for. The players share the server's process, so they count against
// its time and memory. Memory is measured on Linux alone, and includes the workers.
func BenchmarkClassroom(b *testing.B) {
	const players, moves, askers = 300, 40, 6
	base, _ := serve(b, func(ctx context.Context, l net.Listener) error { return Serve(ctx, l, testWorker()) })
	var (
		mu       sync.Mutex
		waits    []time.Duration
		statuses = map[int]int{}
		peak     int
	)
	for b.Loop() {
		ctx, stop := context.WithCancel(b.Context())
		var lab, class sync.WaitGroup
		lab.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
				peak = max(peak, siteBytes())
			}
		})
		for i := range askers {
			lab.Go(func() {
				for n := i; ctx.Err() == nil; n += askers {
					program := fmt.Sprintf(heavyQuestions[i%len(heavyQuestions)], n)
					status, _, _ := fetch(ctx, labLink(base+"/lab", program))
					mu.Lock()
					statuses[status]++
					mu.Unlock()
				}
			})
		}
		for i := range players {
			class.Go(func() {
				own, err := timeMoves(base+fiveGames[i%len(fiveGames)], i, moves)
				if err != nil {
					b.Error(err)
				}
				mu.Lock()
				defer mu.Unlock()
				waits = append(waits, own...)
			})
		}
		class.Wait()
		stop()
		lab.Wait()
	}
	if b.Failed() {
		return
	}

	slices.Sort(waits)
	for unit, figure := range map[string]float64{
		"ns/op":        0,
		"moves":        float64(len(waits)),
		"p50-ms":       waits[len(waits)/2].Seconds() * 1000,
		"p99-ms":       waits[len(waits)*99/100].Seconds() * 1000,
		"max-ms":       waits[len(waits)-1].Seconds() * 1000,
		"peak-MB":      float64(peak) / 1e6,
		"lab-answered": float64(statuses[http.StatusOK]),
		"lab-too-much": float64(statuses[http.StatusUnprocessableEntity]),
		"lab-busy":     float64(statuses[http.StatusServiceUnavailable]),
	} {
		b.ReportMetric(figure, unit)
	}
}

// siteBytes returns the memory of this process and its workers.
func siteBytes() int {
	total := residentBytes("self")
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			// Until a child has become a worker it shares this process's memory, and reports all of it.
			if command, _ := os.ReadFile("/proc/" + child + "/cmdline"); string(command) == strings.Join(testWorker(), "\x00")+"\x00" {
				total += residentBytes(child)
			}
		}
	}
	return total
}

func residentBytes(pid string) int {
	var size, pages int
	sizes, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(sizes), &size, &pages)
	return pages * os.Getpagesize()
}

// timeMoves plays as one of the class, and returns how long each move took.
func timeMoves(link string, player, moves int) (waits []time.Duration, err error) {
	client := &http.Client{Transport: &http.Transport{}, Timeout: 10 * time.Second}
	defer client.CloseIdleConnections()
	var now turn
	post := func(address, form string) (string, error) {
		r, err := http.NewRequest(http.MethodPost, address, strings.NewReader(form))
		if err != nil {
			return "", err
		}
		r.Header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/x-www-form-urlencoded"}}
		response, err := client.Do(r)
		if err != nil {
			return "", err
		}
		defer func() { _ = response.Body.Close() }()
		now = turn{}
		return response.Request.URL.String(), json.NewDecoder(response.Body).Decode(&now)
	}

	address, err := post(link, "")
	thinking := rand.New(rand.NewPCG(uint64(player), 0))
	for move := 0; move < moves && err == nil; move++ {
		time.Sleep(time.Duration(thinking.IntN(500)) * time.Millisecond)
		answer := now.sensible()
		switch {
		case strings.Contains(address, "/play/") && len(now.View.Choices) == 0:
			answer = "none"
		case strings.Contains(address, "/yahtzee/"):
			answer = now.View.Choices[move%len(now.View.Choices)].Answer
		}
		start := time.Now()
		if _, err = post(address, moveForm(move, answer)); err == nil && now.Move != move+1 {
			err = fmt.Errorf("%s refused %q: %s", address, answer, now.Refusal)
		}
		waits = append(waits, time.Since(start))
	}
	return waits, err
}

// BenchmarkClassPlaysAProgram has thirty pupils open one link to Yahtzee and play it through, while as many play the five games.
func BenchmarkClassPlaysAProgram(b *testing.B) {
	const pupils, moves, link = 30, 39, "/play?game=yahtzee&row=1"
	base, _ := serve(b, func(ctx context.Context, l net.Listener) error { return Serve(ctx, l, testWorker()) })
	var (
		mu    sync.Mutex
		waits = map[string][]time.Duration{}
		peak  int
	)
	for b.Loop() {
		var class sync.WaitGroup
		for i := range 2 * pupils {
			class.Go(func() {
				group, game := "five", fiveGames[i/2%len(fiveGames)]
				for status := http.StatusAccepted; i%2 == 0 && status == http.StatusAccepted; group, game = "program", link {
					status, _, _ = fetch(b.Context(), base+link)
				}
				own, err := timeMoves(base+game, i, moves)
				if err != nil {
					b.Error(err)
				}
				mu.Lock()
				defer mu.Unlock()
				waits[group], peak = append(waits[group], own...), max(peak, siteBytes())
			})
		}
		class.Wait()
	}
	for group, times := range waits {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, group+"-p50-ms")
		b.ReportMetric(times[len(times)*99/100].Seconds()*1000, group+"-p99-ms")
	}
	b.ReportMetric(float64(peak)/1e6, "MB")
}
