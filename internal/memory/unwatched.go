package memory

import (
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/layout"
)

// An advert is chrome, but a listing marks its own entries as adverts for a while.
// So an advert's slots keep the version that the caller was last told of. An entry
// that came or got another price under the mark is reported when it loses the mark,
// and one that was content is reported when it leaves.

// IsAdvert reports whether the slot is labelled so.
func (s *Slot) IsAdvert() bool {
	return document.SectionID(s.Section).Type() == layout.Ad && !s.Is(Excluded)
}

// KeepUnwatched keeps what may yet matter of a slot that is out of scope. With
// awaits, one that has been emptied stays for a while, so that its key holds.
func (s *Slot) KeepUnwatched(was *Block, awaits bool, v *Visit) {
	wasTold := s.Past != nil && s.Accepted().Present()
	switch {
	case !s.Now.Present() && awaits && was.Present():
		s.Await(was, v)
	case !s.Now.Present() && awaits:
		s.KeepStill(v) // which forgets it in time
	case !s.Now.Present() || !s.IsAdvert():
		s.Past = nil
	case was.Hash == s.Now.Hash:
	case !was.Present() && !wasTold, s.Record == 0:
		s.withhold(v)
	case wasTold && s.Accepted().Get().Prices|s.Accepted().Get().Stock == 0:
		s.ownHistory(&s.Now, v).accept(&s.Now) // it may be noise, which is not known out of scope
	}
}

// withhold notes that the caller has never been told of the slot.
func (s *Slot) withhold(v *Visit) { s.Past = &History{changedAt: v.Number} }

// Await keeps a slot that has been emptied unseen, so that its block finds it again.
func (s *Slot) Await(was *Block, v *Visit) {
	s.withhold(v)
	s.Past.gone = bare(was)
	s.Past.see(was.Key(), v.Number, false)
}
