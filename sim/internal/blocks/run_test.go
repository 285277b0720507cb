package blocks

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/rng"
	"github.com/tableodds/tableodds/sim/internal/tally"
)

const testBlocks = 500

// A script is a plan whose trials give the number of their block, unless it says otherwise.
type script struct {
	blocks map[rng.Stream]int64
	hook   func(ctx context.Context, block int64) error
}

func (s script) NewPlayer() engine.Player { return s }

func (s script) Play(ctx context.Context, stream *rng.Stream, trials int64, sink engine.Sink) error {
	block := s.blocks[*stream]
	if err := s.hook(ctx, block); err != nil {
		return err
	}
	return sink.Add([]int64{block}, trials)
}

// scripted returns a job, which on finishing checks that it has counted each of its first blocks once.
func scripted(t *testing.T, hook func(context.Context, int64) error, finished func(trials int64)) *Job {
	plan := script{map[rng.Stream]int64{}, hook}
	for block := range int64(testBlocks) {
		plan.blocks[rng.ForBlock(0, [32]byte{}, block)] = block
	}
	return &Job{Plan: plan, Size: 10, Limit: 10*testBlocks - 3, End: testBlocks,
		NewTally: func() *tally.Tally { return tally.New(&ir.Measure{Type: &ir.Type{}}, nil) },
		Finish: func(counts *tally.Tally, trials int64, err error) error {
			if counts.Kept != trials {
				t.Errorf("counted %d trials of %d", counts.Kept, trials)
			}
			if trials > 0 {
				for i, bin := range counts.Bins(counts.Layout.Columns[0]) {
					if bin.Value != int64(i) || bin.Count != 10 && bin != (tally.Bin{Value: testBlocks - 1, Count: 7}) {
						t.Errorf("bin %d is %v", i, bin)
					}
				}
			}
			finished(trials)
			return err
		}}
}

func one(job *Job, workers int) Run {
	return Run{Cases: 1, Workers: workers, Start: func(context.Context, int) (*Job, error) { return job, nil }}
}

func TestEveryBlockOnceWithFewPlansAtATime(t *testing.T) {
	const cases, workers = 40, 5
	var live, total atomic.Int64
	last := 0.0
	err := Run{Cases: cases, Workers: workers, Progress: func(cases float64, _ int, _ int64) { last = cases },
		Start: func(_ context.Context, i int) (*Job, error) {
			if n := live.Add(1); n > workers {
				t.Errorf("%d plans at once", n)
			}
			job := scripted(t, func(context.Context, int64) error { return nil }, func(trials int64) { live.Add(-1); total.Add(trials) })
			if i%2 == 1 {
				job.End, job.Extend = 1, func(_ *tally.Tally, end int64) int64 { return min(3*end, testBlocks) }
			}
			return job, nil
		}}.Do(t.Context())
	if err != nil || total.Load() != cases*(10*testBlocks-3) || last != cases {
		t.Errorf("got %v after %d trials and %v cases", err, total.Load(), last)
	}
}

func TestLowestFailingBlockWinsEvenIfItEndsLast(t *testing.T) {
	laterFailed := make(chan struct{})
	job := scripted(t, func(ctx context.Context, block int64) error {
		switch {
		case block == 0:
			<-laterFailed
		case block == 200:
			close(laterFailed)
		case block > 200: // stands for a trial that would never end
			<-ctx.Done()
			return ctx.Err()
		default:
			return nil
		}
		return fmt.Errorf("block %d", block)
	}, func(int64) {})
	if err := one(job, 4).Do(t.Context()); err == nil || err.Error() != "block 0" {
		t.Errorf("got %v", err)
	}
}

func TestInterruptDropsBlocksPastAGap(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	kept := int64(-1)
	job := scripted(t, func(ctx context.Context, block int64) error {
		if block == testBlocks-1 {
			cancel()
		} else if block == 30 {
			<-ctx.Done()
			return ctx.Err()
		}
		return nil
	}, func(trials int64) { kept = trials })
	if err := one(job, 2).Do(ctx); err != context.Canceled || kept < 0 || kept > 300 {
		t.Errorf("got %v, keeping %d trials though block 30 never ended", err, kept)
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	job := scripted(t, func(context.Context, int64) error { panic("a bug") }, func(int64) {})
	if err := one(job, 2).Do(t.Context()); err == nil || !strings.Contains(err.Error(), "internal error") {
		t.Errorf("got %v", err)
	}
}

func TestSize(t *testing.T) {
	for trials, want := range map[int64]int64{1: 1024, 131_071: 1024, 131_072: 2048, 1e6: 8192, 1e7: 131_072, 1e15: 262_144} {
		if got := Size(trials); got != want {
			t.Errorf("%d trials come in blocks of %d, want %d", trials, got, want)
		}
	}
}
