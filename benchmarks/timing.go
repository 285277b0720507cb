package main

import (
	"math"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tableodds/tableodds/sim"
)

const (
	// patience is how long one measurement may go on repeating itself.
	patience = 4 * time.Second
	// sample is how long a run should take when only its rate matters.
	sample = 500 * time.Millisecond
)

// A job plays so many trials.
type job func(trials int64) error

func (b *bench) engine(target string, engine sim.Engine, workers int, sweeps ...string) job {
	return func(trials int64) error {
		_, err := b.simulate(target, sim.Options{Trials: trials, Engine: engine, Workers: workers}, sweeps...)
		return err
	}
}

func (b *bench) byHand(w workload) job {
	return func(trials int64) error {
		w.loop(newPCG(), int(trials))
		return b.ctx.Err()
	}
}

func (b *bench) scaled(trials int64) int64 { return max(int64(float64(trials)*b.scale), 1) }

// best is the shortest of several timings, in seconds: other work on the machine only ever adds to one.
func (b *bench) best(timed func() (float64, error)) (float64, error) {
	shortest, began := math.Inf(1), time.Now()
	for range b.repeats {
		seconds, err := timed()
		if err != nil {
			return 0, err
		}
		shortest = min(shortest, seconds)
		if time.Since(began) > patience {
			break
		}
	}
	return shortest, nil
}

func (j job) once(trials int64) (seconds float64, err error) {
	debug.FreeOSMemory() // or a small job would reuse the last one's memory, while a large one pays for its own
	start := time.Now()
	err = j(trials)
	return time.Since(start).Seconds(), err
}

func (b *bench) seconds(j job, trials int64) (float64, error) {
	return b.best(func() (float64, error) { return j.once(trials) })
}

// A task is a job and its trials.
type task struct {
	job
	trials int64
}

// inTurn is the best seconds of each task, timed in turn so that a slow spell of the machine falls on all.
func (b *bench) inTurn(tasks ...task) ([]float64, error) {
	best := slices.Repeat([]float64{math.Inf(1)}, len(tasks))
	for range b.repeats {
		for i, t := range tasks {
			seconds, err := t.once(t.trials)
			if err != nil {
				return nil, err
			}
			best[i] = min(best[i], seconds)
		}
	}
	return best, nil
}

// rate is trials a second, over just so many.
func (b *bench) rate(j job, trials int64) (float64, error) {
	seconds, err := b.seconds(j, trials)
	return float64(trials) / seconds, err
}

// steadyRate is trials a second, for a job whose speed does not depend on their number.
func (b *bench) steadyRate(j job) (float64, error) {
	trials, err := b.trialsLasting(j, sample)
	if err != nil {
		return 0, err
	}
	return b.rate(j, trials)
}

// trialsLasting finds a number of trials that takes about so long, times the scale.
func (b *bench) trialsLasting(j job, length time.Duration) (int64, error) {
	wanted := length.Seconds() * b.scale
	for trials := int64(1000); ; trials *= 4 {
		seconds, err := j.once(trials)
		if err != nil {
			return 0, err
		}
		if seconds >= wanted/3 {
			return max(int64(float64(trials)*wanted/seconds), 1000), nil
		}
	}
}
