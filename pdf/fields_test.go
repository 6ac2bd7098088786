package pdf

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

// form returns a PDF whose one field is object 4. It has these widgets, and the objects from 4 on.
func form(widgets string, objects ...string) []byte {
	body := file([]string{draw(72, 700, 10, "Hire form")}, "/Annots["+widgets+"]", objects...)
	return bytes.Replace(body, []byte("/Type/Catalog"), []byte("/Type/Catalog/AcroForm<</Fields[4 0 R]>>"), 1)
}

func widget(entries string) string {
	return "<</Type/Annot/Subtype/Widget/Rect[72 600 172 620]" + entries + ">>"
}

func TestTheValuesOfFieldsAreRead(t *testing.T) {
	one := func(entries string) []byte { return form("4 0 R", widget(entries)) }
	button := func(name, state string) string {
		return widget("/Parent 4 0 R/AS/" + state + "/AP<</N<</" + name + " 7 0 R>>>>")
	}
	tick := stream("/Subtype/Form/BBox[0 0 9 9]", "0 0 9 9 re f")
	for name, c := range map[string]struct {
		file []byte
		want []string
	}{
		"text that is not drawn": {one("/FT/Tx/T(deposit)/V(80\\reuros)"), []string{"deposit: 80 euros"}},
		"an empty field":         {one("/FT/Tx/T(deposit)"), nil},
		"a hidden field":         {one("/FT/Tx/T(session)/V(81f3)/F 2"), nil},
		"a password":             {one("/FT/Tx/T(pin)/V(1234)/Ff 8192"), nil},
		"a choice":               {one("/FT/Ch/Ff 131072/T(boat)/Opt[(Canoe)(Skiff)]/V(Skiff)"), []string{"boat: Skiff"}},
		"several choices":        {one("/FT/Ch/Ff 2097152/T(gear)/Opt[(Oars)(Sail)(Rope)]/V[(Oars)(Rope)]"), []string{"gear: Oars, Rope"}},
		"a ticked box":           {form("4 0 R", widget("/FT/Btn/T(insured)/V/Yes/AS/Yes/AP<</N<</Yes 5 0 R>>>>"), tick), []string{"insured: Yes"}},
		"an empty box":           {form("4 0 R", widget("/FT/Btn/T(insured)/V/Off/AS/Off/AP<</N<</Yes 5 0 R>>>>"), tick), nil},
		"radio buttons": {
			form("5 0 R 6 0 R", "<</FT/Btn/Ff 32768/T(pay)/V/Card/Kids[5 0 R 6 0 R]>>", button("Cash", "Off"), button("Card", "Card"), tick),
			[]string{"pay: Card"},
		},
		"a value in the widget's parent": {
			form("5 0 R", "<</FT/Tx/T(deposit)/V(80)/Kids[5 0 R]>>", widget("/Parent 4 0 R")),
			[]string{"deposit: 80"},
		},
		"a drawing that is out of date": {
			form("4 0 R", widget("/FT/Tx/T(deposit)/V(90)/AP<</N 5 0 R>>"),
				stream("/Subtype/Form/BBox[0 0 100 20]/Resources<</Font<</F1 3 0 R>>>>", draw(2, 5, 10, "80"))),
			[]string{"80", "deposit: 90"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, append([]string{"Hire form"}, c.want...), read(t, c.file))
		})
	}
}

func TestAnEditedFieldIsMajor(t *testing.T) {
	w := watch(t, cif.Options{})
	w.see(form("4 0 R", widget("/FT/Tx/T(deposit)/V(80 euros)")))
	r := w.see(form("4 0 R", widget("/FT/Tx/T(deposit)/V(90 euros)")))
	require.Len(t, r.Edits, 1)
	assert.Equal(t, "deposit: 90 euros", r.Edits[0].After)
	assert.Equal(t, cif.Major, r.Importance)
}
