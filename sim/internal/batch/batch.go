// Package batch plays trials of compiled code many at a time.
//
// It has two back ends for a lanes.Program: loops in plain Go over 1,024 lanes, and AVX2
// machine code over 64. Each trial has its own dice, and any that a back end ejects is
// played again by the machine. So a Player is free to choose how to play as it goes, by
// what it has seen, and no choice changes any trial's result.
package batch

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/avx2"
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/flat"
	"github.com/tableodds/tableodds/sim/internal/lanes"
	"github.com/tableodds/tableodds/sim/internal/machine"
	"github.com/tableodds/tableodds/sim/internal/rng"
	"github.com/tableodds/tableodds/sim/internal/words"
)

// A Path is a way to play trials.
type Path uint8

// The paths, fastest first.
const (
	AVX2   Path = iota // 16-bit lanes, in machine code
	Narrow             // 16-bit lanes, in Go
	Wide               // 32-bit lanes, in Go
	Single             // one trial at a time, on the machine
)

func (p Path) String() string { return [...]string{"AVX2", "narrow lanes", "wide lanes", "single"}[p] }

// Fastest returns the fastest path that this computer has.
func Fastest() Path {
	if avx2.Supported() {
		return AVX2
	}
	return Narrow
}

// A Plan is what a Player plays. Workers share it.
type Plan struct {
	Code     *code.Code
	Tables   []*machine.Table // by region, or nil
	Entries  []int32          // the places at which trials may start, other than 0
	MaxSteps int64

	// For tests.
	Path   Path                      // the fastest to use
	Played *[Single + 1]atomic.Int64 // if set, there is next to no warm-up, and it counts the trials that end on each path

	mu           sync.Mutex
	narrow, wide *flat.Code // made when first wanted
}

func (p *Plan) flatFor(path Path) *flat.Code {
	p.mu.Lock()
	defer p.mu.Unlock()
	made, limit := &p.narrow, int64(code.Narrow)
	if path == Wide {
		made, limit = &p.wide, math.MaxInt32/2
	}
	if *made == nil {
		tabled := make([]bool, len(p.Code.Regions))
		for region, table := range p.Tables {
			tabled[region] = table != nil
		}
		*made = flat.New(p.Code, limit, tabled, p.Entries)
	}
	return *made
}

// A Start is some trials that are all at one state.
type Start struct {
	PC     int32
	Slots  []code.Slot
	Values []int64 // as for Machine.Load
	Trials int64   // at least 1
}

// A Player plays trials for one goroutine.
type Player struct {
	*Plan
	single *machine.Machine
	dice   rng.Trial
	result []int64

	path            Path
	back            backEnd // nil while warming up, and on the Single path
	program         *lanes.Program
	caps            []int
	warmth          int64
	played, ejected int64 // since the last review

	// The batch being filled.
	trials int
	seeds  [maxLanes]rng.Trial
	shares []share
	ended  int64 // of the block's trials
}

// A share is the lanes of a batch that have one Start, up to an end.
type share struct {
	*Start
	end int
}

// NewPlayer returns a player, which starts on the machine to see how long the lists get.
func (p *Plan) NewPlayer() *Player {
	player := &Player{Plan: p, path: max(p.Path, Fastest()), result: make([]int64, 0, 64)}
	player.single = machine.New(context.Background(), p.Code, p.MaxSteps, p.Code.Boxes, new(words.Table))
	player.single.Dice, player.single.Tables = &player.dice, p.Tables
	return player
}

// Play plays trials in order, after so many of the block's have ended. Starts with the same
// PC should be together. Its error is as for engine.Player.
func (p *Player) Play(ctx context.Context, starts []Start, ended int64, stream *rng.Stream, sink engine.Sink) error {
	p.single.Context, p.ended, p.trials, p.shares = ctx, ended, 0, p.shares[:0]
	for i := range starts {
		start := &starts[i]
		for left := start.Trials; left > 0; {
			size := 1
			if p.back != nil {
				size = p.back.size()
			}
			more := int(min(left, int64(size-p.trials)))
			stream.Seed(p.seeds[p.trials : p.trials+more])
			p.trials, left = p.trials+more, left-int64(more)
			p.shares = append(p.shares, share{start, p.trials})
			if p.trials < size && i+1 < len(starts) && starts[i+1].PC == start.PC {
				continue
			}
			if err := p.flush(ctx, sink); err != nil {
				return err
			}
		}
	}
	return nil
}

// flush plays the trials in hand, and gives the sink their results in order.
func (p *Player) flush(ctx context.Context, sink engine.Sink) (err error) {
	const fewest = 3 // that are quicker in lanes
	together, share, singly := p.back != nil && p.trials >= fewest, p.shares, int64(0)
	if together {
		if err := p.runBatch(ctx); err != nil {
			return err
		}
	}
	for l := 0; l < p.trials; l++ {
		if together {
			if l, err = p.back.deliver(l, p.trials, sink); err != nil {
				return err
			}
			if l == p.trials {
				break
			}
			p.ejected++
		}
		for share[0].end <= l {
			share = share[1:]
		}
		if err := p.playSingle(share[0].Start, l, sink); err != nil {
			return err
		}
		singly++
	}
	trials := int64(p.trials)
	if p.Played != nil {
		p.Played[Single].Add(singly)
		p.Played[p.path].Add(trials - singly)
	}
	p.ended, p.played, p.trials, p.shares = p.ended+trials, p.played+trials, 0, p.shares[:0]
	p.review()
	return ctx.Err()
}

func (p *Player) runBatch(ctx context.Context) error {
	entry, known := p.program.Entries[p.shares[0].PC]
	p.back.begin(ctx, p.seeds[:p.trials], known)
	for i := 0; i < len(p.shares) && len(entry.Slots) > 0; i++ {
		first := 0
		if i > 0 {
			first = p.shares[i-1].end
		}
		p.single.Load(p.shares[i].Values, p.shares[i].Slots)
		p.back.load(first, p.shares[i].end, p.single, entry.Slots)
	}
	return p.back.run(entry.PC)
}

// playSingle plays the trial of a lane on the machine.
func (p *Player) playSingle(start *Start, l int, sink engine.Sink) error {
	m := p.single
	p.dice = p.seeds[l]
	m.Load(start.Values, start.Slots)
	pc, halt := m.Run(start.PC)
	p.warmth += 4 + m.Steps() + int64(len(p.Code.Instrs)/64)
	switch halt {
	case machine.Finished:
		p.result = m.Result(p.result[:0], pc)
		return sink.Add(p.result, 1)
	case machine.Failed:
		if fault, ok := m.Err.(*ir.Fault); ok {
			return &engine.TrialFault{Fault: fault, Trial: p.ended + int64(l)}
		}
		return m.Err
	}
	return nil
}

// review makes lanes once enough trials have been played to repay that, and makes them
// again, with more room, when they eject too many.
func (p *Player) review() {
	const warmUp, evidence = 2000, 8
	switch {
	case p.path == Single:
	case p.back == nil:
		if p.warmth > warmUp || p.Played != nil && p.played >= 4 {
			p.growCaps()
			p.build()
		}
	case p.ejected < evidence:
	case p.ejected*2000 > p.played && p.growCaps():
		p.build()
	case p.played < 256:
	// A trial takes the machine some 10 times as long as Go's lanes, and 30 times as long as AVX2.
	case p.path == AVX2 && p.ejected*12 > p.played, p.path == Narrow && p.ejected*64 > p.played:
		p.path = Wide
		p.build()
	case p.path == Wide && p.ejected*4 > p.played*3:
		p.path, p.back = Single, nil
	default:
		p.played, p.ejected = 0, 0
	}
}

// growCaps makes room for the longest lists that the machine has held, and reports whether that is more than before.
func (p *Player) growCaps() (grown bool) {
	if p.caps == nil {
		p.caps = make([]int, p.Code.Lists)
	}
	for s := 1; s < len(p.caps); s++ {
		if info := p.Code.Slots[s]; !info.Const {
			if items := max(cap(p.single.Lists[s])/info.Stride, 2); items > p.caps[s] {
				p.caps[s], grown = items+items/16*2, true
			}
		}
	}
	return grown
}

func (p *Player) build() {
	p.played, p.ejected, p.back = 0, 0, nil
	p.program = lanes.Lower(p.flatFor(p.path), p.caps)
	if p.program == nil || p.single.Heaviest() > p.program.BoxWeight {
		p.path = Single
	}
	if p.path == AVX2 {
		if p.back = newVector(p.program, p.Plan); p.back == nil {
			p.path = Narrow
		}
	}
	switch p.path {
	case Narrow:
		p.back = newPortable[int16](p.program, p.Plan)
	case Wide:
		p.back = newPortable[int32](p.program, p.Plan)
	}
	if p.back == nil {
		p.path = Single
	}
}
