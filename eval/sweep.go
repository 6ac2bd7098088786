package eval

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cif/cif"
)

// A Grid lists the values to try for each option. An empty list means the default.
type Grid struct {
	Models                                          []cif.Model
	Sensitivities, StableBelow, CyclicBelow, Alphas []float64
	Windows                                         []int
}

// A Point is one setting of a grid, and how it did on all series.
type Point struct {
	Model       cif.Model
	Sensitivity float64
	Learning    cif.Learning
	Counts
}

func (p *Point) options() cif.Options {
	return cif.Options{Model: p.Model, Sensitivity: p.Sensitivity, Learning: &p.Learning}
}

// points leaves out the settings whose thresholds are in the wrong order.
func (g Grid) points() []Point {
	points := []Point{{Model: cif.ModelToken, Learning: *cif.DefaultLearning()}}
	points = cross(points, g.Models, func(p *Point) *cif.Model { return &p.Model })
	points = cross(points, g.Windows, func(p *Point) *int { return &p.Learning.Window })
	points = cross(points, g.Alphas, func(p *Point) *float64 { return &p.Learning.Alpha })
	points = cross(points, g.StableBelow, func(p *Point) *float64 { return &p.Learning.StableBelow })
	points = cross(points, g.CyclicBelow, func(p *Point) *float64 { return &p.Learning.CyclicBelow })
	points = cross(points, g.Sensitivities, func(p *Point) *float64 { return &p.Sensitivity })
	return slices.DeleteFunc(points, func(p Point) bool { return p.Learning.StableBelow > p.Learning.CyclicBelow })
}

func cross[T any](points []Point, values []T, option func(*Point) *T) (crossed []Point) {
	if len(values) == 0 {
		return points
	}
	for _, p := range points {
		for _, value := range values {
			*option(&p) = value
			crossed = append(crossed, p)
		}
	}
	return crossed
}

// Sweep scores every setting of a grid, like [Evaluate]. It parses each page
// once, and uses all cores however few the series are.
func Sweep(ctx context.Context, paths []string, g Grid, progress func()) ([]Point, error) {
	points := g.points()
	if len(points) == 0 {
		return nil, fmt.Errorf("%w: every StableBelow is above every CyclicBelow", cif.ErrOption)
	}
	for i := range points {
		if _, err := cif.NewField(points[i].options()); err != nil {
			return nil, err
		}
	}
	var merging sync.Mutex
	cores := runtime.GOMAXPROCS(0)
	err := eachSeries(ctx, paths, cores, progress, func(ctx context.Context, _ int, s *Series) error {
		docs, err := s.documents(ctx)
		if err != nil {
			return err
		}
		var group errgroup.Group
		group.SetLimit(cores)
		for i := range points {
			group.Go(func() error {
				counts, err := s.judge(docs, points[i].options())
				merging.Lock()
				defer merging.Unlock()
				points[i].merge(counts)
				return cmp.Or(err, ctx.Err())
			})
		}
		return group.Wait()
	})
	return points, err
}

func (s *Series) documents(ctx context.Context) ([]*cif.Document, error) {
	det, err := s.Detector(cif.Options{})
	if err != nil {
		return nil, err
	}
	docs := make([]*cif.Document, len(s.Snapshots))
	for i, snapshot := range s.Snapshots {
		docs[i], err = det.Normalize(ctx, snapshot.Capture)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", snapshot.Name, err)
		}
	}
	return docs, nil
}

func (s *Series) judge(docs []*cif.Document, opts cif.Options) (c Counts, err error) {
	det, err := s.Detector(opts)
	if err != nil {
		return c, err
	}
	var state cif.State
	for i, doc := range docs {
		var r cif.Result
		r, state = det.Judge(state, doc)
		c.Add(s.Snapshots[i].Truth, r)
	}
	return c, nil
}
