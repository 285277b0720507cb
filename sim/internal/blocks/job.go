// Package blocks spreads the trials of many cases over worker goroutines.
//
// A case's trials come in fixed blocks, each with a random stream of its own. A
// worker claims a batch of neighbouring blocks, plays them into a tally that is its
// alone, and adds that to the case's. Batches are sized by the clock to last a few
// milliseconds, which makes the locks cheap however fast a block is; as tallies add
// up the same in any grouping, the clock has no say in the counts.
//
// A worker stays with its case while there are blocks to claim, then starts the
// next, and helps with others' cases only when none is left to start. So there are
// never more plans in memory than workers.
package blocks

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/tally"
)

// Size returns the trials in each block of a run of so many: enough blocks to
// share out, each long enough to be worth seeding.
func Size(trials int64) int64 {
	const smallest, largest, perRun = 1 << 10, 1 << 18, 64
	return min(max(int64(1)<<bits.Len64(uint64(trials/perRun))/2, smallest), largest)
}

// Count returns how many blocks of a size hold so many trials.
func Count(trials, size int64) int64 { return (trials + size - 1) / size }

// Share returns the blocks of part index, from 1, of a run split count ways.
func Share(trials int64, index, count int) (first, end int64) {
	blocks := Count(trials, Size(trials))
	return blocks * int64(index-1) / int64(count), blocks * int64(index) / int64(count)
}

// A Job is the simulation of one case.
type Job struct {
	Plan       engine.Plan
	Seed       uint64
	Program    [32]byte
	Size       int64 // of a block
	Limit      int64 // the trials of the whole run, which may cut its last block short
	First, End int64 // the blocks to play
	Expected   int64 // the trials that progress is measured against

	NewTally  func() *tally.Tally
	NewReader func(context.Context) tally.Reader // nil if there are no figures

	// Extend, if set, is asked for a new End whenever every block before End is
	// counted. The job is finished when it gives the same one.
	Extend func(counts *tally.Tally, end int64) int64

	// Finish is called once, and its error is the run's. The trials counted are an
	// unbroken run of whole blocks. Its err is nil, the error of the lowest block
	// that failed, or the context's.
	Finish func(counts *tally.Tally, trials int64, err error) error
}

// Trials returns how many trials the blocks from first up to end hold.
func (j *Job) Trials(first, end int64) int64 {
	return min(end*j.Size, j.Limit) - min(first*j.Size, j.Limit)
}

// A span is the counts of neighbouring blocks.
type span struct {
	first, end int64
	counts     *tally.Tally
}

// A ledger collects a job's batches, which end in any order. Spans that touch are
// joined, so there is at most one for each worker that is behind, and one more.
type ledger struct {
	mu    sync.Mutex
	spans []*span // the first starts at the job's first block
}

// add takes in a batch, and reports whether it has kept the batch's tally rather than emptied it.
func (l *ledger) add(batch span) (kept bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	home := &batch
	if i := slices.IndexFunc(l.spans, func(s *span) bool { return s.end == batch.first }); i >= 0 {
		home = l.spans[i]
		if err := home.join(&batch); err != nil {
			return false, err
		}
	} else {
		l.spans, kept = append(l.spans, home), true
	}
	if i := slices.IndexFunc(l.spans, func(s *span) bool { return s.first == home.end }); i >= 0 {
		err = home.join(l.spans[i])
		l.spans = slices.Delete(l.spans, i, i+1)
	}
	return kept, err
}

func (s *span) join(next *span) error {
	s.end = next.end
	return s.counts.Absorb(next.counts)
}
