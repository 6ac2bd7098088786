package offer

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// statedIn returns the names and prices that JSON-LD states for a trail stove.
func statedIn(script string) (stated []string) {
	m := metadata{scripts: []string{script}}
	for _, s := range m.claims(subject{wordsOf("Trail stove"), true}, "en").statements {
		for _, o := range s.offers {
			stated = append(stated, o.Name+" "+string(o.Price))
		}
	}
	return stated
}

func TestThePayableSpecificationIsRead(t *testing.T) {
	for _, other := range []string{
		`"priceType": "https://schema.org/RegularPrice"`, `"priceType": "ListPrice"`,
		`"valueAddedTaxIncluded": false`, `"@type": "DeliveryChargeSpecification"`,
	} {
		script := `{"@type": "Product", "name": "Trail stove", "offers": {"priceSpecification": [{` + other + `, "price": 40}, {"price": 32}]}}`
		assert.Equal(t, []string{"Trail stove 32"}, statedIn(script), other)
	}
	const alone = `{"@type": "Product", "name": "Trail stove", "offers": {"priceSpecification": {"priceType": "RegularPrice", "price": 40}}}`
	assert.Equal(t, []string{"Trail stove 40"}, statedIn(alone))
}

func TestVariantsPointToTheirGroup(t *testing.T) {
	const group = `{"@type": "ProductGroup", "@id": "#g", "productGroupID": "7", "name": "Trail stove"},`
	for pointer, before := range map[string]string{
		`"isVariantOf": {"@id": "#g"}`: group, `"isVariantOf": "#g"`: group, `"inProductGroupWithID": "7"`: group,
		`"isVariantOf": {"@type": "ProductGroup", "name": "Trail stove"}`: "",
	} {
		script := `[` + before + `{"@type": "Product", "name": "Small", ` + pointer + `, "offers": {"price": 12}},
			{"@type": "Product", "name": "Large", ` + pointer + `, "offers": {"price": 20}}]`
		assert.Equal(t, []string{"Small 12", "Large 20"}, statedIn(script), pointer)
	}
}
