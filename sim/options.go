package sim

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/tableodds/tableodds/rules/ir"
)

// Defaults.
const (
	DefaultTrials = 1_000_000
	DefaultSeed   = 1
)

// Options says how to run. The zero value simulates a million trials of each case
// on all cores, with seed 0.
type Options struct {
	Trials     int64 // per case; with Precision, the cap, and 0 is no cap
	Seed       uint64
	Workers    int    // 0: all cores
	Engine     Engine // "": Fast
	Exact      bool
	Verify     bool    // simulate, solve, and test one against the other; Exact chooses which is reported
	Precision  float64 // the half-width to reach on every probability: 0.0005 for 0.05%
	Confidence float64 // 0: 0.95
	Shard      Shard
	MaxSteps   int64    // in one trial; 0: ten million
	Figures    []string // such as "P(lost)" and "mean(turns given lost)"
	Curves     bool     // also fill in Results.Curves

	Version, Command string // recorded in the Header

	// Progress, if set, is called about ten times a second, and once at the end,
	// from the goroutine that started the run.
	Progress func(Progress)
}

// An Engine is a way to simulate.
type Engine string

// The engines.
const (
	Fast  Engine = "fast"
	Plain Engine = "plain"
)

// Progress is how far a run has got.
type Progress struct {
	Done             float64 // from 0 to 1
	Trials           int64   // played so far, over all cases
	CasesDone, Cases int
}

// A Shard is part Index, from 1, of a run split Count ways. The zero value is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads "2/8".
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, errIndex := strconv.Atoi(strings.TrimSpace(index))
	n, errCount := strconv.Atoi(strings.TrimSpace(count))
	if errIndex != nil || errCount != nil {
		return Shard{}, usagef("%q is not a shard; write 2/8 for the second of eight", text)
	}
	s := Shard{i, n}
	return s, s.check()
}

// String gives "2/8".
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

const maxShards = 1_000_000

func (s Shard) check() error {
	if s.Count < 1 || s.Count > maxShards {
		return usagef("there is no shard %s: a run splits into 1 to 1,000,000 shards", s)
	}
	if s.Index < 1 || s.Index > s.Count {
		return usagef("there is no shard %s: they are numbered 1/%d to %[2]d/%[2]d", s, s.Count)
	}
	return nil
}

// A UsageError is a fault in what was asked for (an option, figure, goal or sweep)
// rather than in the rules.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

func usagef(format string, args ...any) error { return &UsageError{fmt.Sprintf(format, args...)} }

const (
	defaultConfidence = 0.95
	maxTrials         = 1_000_000_000_000_000 // a float64, and so any reader of JSON, holds every count exactly
	minPrecision      = 1e-7                  // an even chance needs about maxTrials/10 to reach it
	maxWorkers        = 1024                  // each has tallies of its own
)

// settled checks the options and fills in the defaults.
func (o Options) settled() (Options, error) {
	sharded := o.Shard != Shard{}
	switch {
	case o.Trials < 0 || o.Trials > maxTrials:
		return o, usagef("the trials must be between 1 and 1e15, not %d", o.Trials)
	case o.Workers < 0:
		return o, usagef("there must be at least 1 worker, not %d", o.Workers)
	case o.MaxSteps < 0:
		return o, usagef("--max-steps must be at least 1, not %d", o.MaxSteps)
	case o.Engine != "" && o.Engine != Fast && o.Engine != Plain:
		return o, usagef("there is no engine %q; choose fast or plain, or use --exact", o.Engine)
	case o.Confidence != 0 && !validConfidence(o.Confidence):
		return o, usagef("the confidence must be at least 50%% and under 100%%, such as 95%%; it is %.6g%%", 100*o.Confidence)
	case o.Precision != 0 && !(o.Precision >= minPrecision && o.Precision < 0.5):
		return o, usagef("the precision must be from 0.00001%% to under 50%%, such as 0.05%%; it is %.6g%%", 100*o.Precision)
	case sharded && o.Precision != 0:
		return o, usagef("--precision does not go with --shard, as no shard can know when the whole run is precise enough; give the trials with -n")
	case sharded && (o.Exact || o.Verify):
		return o, usagef("--exact and --verify do not go with --shard: only a simulation can be split")
	case sharded:
		if err := o.Shard.check(); err != nil {
			return o, err
		}
	}
	if o.Precision == 0 {
		o.Trials = cmp.Or(o.Trials, DefaultTrials)
	}
	o.Workers = min(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), maxWorkers)
	o.Engine = cmp.Or(o.Engine, Fast)
	o.Confidence = cmp.Or(o.Confidence, defaultConfidence)
	o.MaxSteps = cmp.Or(o.MaxSteps, ir.DefaultMaxSteps)
	return o, nil
}

func validConfidence(c float64) bool { return c >= 0.5 && c < 1 }

func (o Options) header(format string) Header {
	h := Header{Format: format, Version: o.Version, Command: o.Command, Seed: o.Seed, Method: Exact}
	if !o.Exact {
		h.Method, h.Engine, h.Trials, h.Shard = Simulated, o.Engine, o.Trials, o.Shard
		h.Precision, h.Confidence = o.Precision, o.Confidence
	}
	return h
}
