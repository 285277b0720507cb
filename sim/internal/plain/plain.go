// Package plain is the engine that rolls every die. It joins the evaluator of
// package ir to a random stream and takes no short cuts, which makes it the
// reference for the other engines and the one that traces are written from.
package plain

import (
	"context"
	"errors"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/rng"
)

// New returns the plan of a program.
func New(p *ir.Program, maxSteps int64) engine.Plan { return plan{p, maxSteps} }

type plan struct {
	program  *ir.Program
	maxSteps int64
}

func (p plan) NewPlayer() engine.Player {
	player := &player{}
	player.evaluator = ir.Evaluator{Program: p.program, MaxSteps: p.maxSteps, Roller: &player.roller}
	return player
}

type player struct {
	evaluator ir.Evaluator
	roller    Roller
	words     []int64
}

func (p *player) Play(ctx context.Context, stream *rng.Stream, trials int64, sink engine.Sink) error {
	p.roller.Stream, p.evaluator.Cancel = stream, ctx.Err
	resultType := p.evaluator.Program.Funcs[0].Result
	for trial := range trials {
		if err := ctx.Err(); err != nil {
			return err
		}
		result, err := p.evaluator.Call(0)
		if err == ir.ErrDiscarded {
			continue
		}
		if err != nil {
			if fault, ok := errors.AsType[*ir.Fault](err); ok {
				return &engine.TrialFault{Fault: fault, Trial: trial}
			}
			return err
		}
		p.words = engine.Flatten(p.words[:0], result, resultType)
		if err := sink.Add(p.words, 1); err != nil {
			return err
		}
	}
	return nil
}
