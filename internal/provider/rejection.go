package provider

import (
	"net/http"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
)

// A Rejection is a server's answer that an agent's request is wrong. The agent may mend it and ask again.
// Its Loss is what the cell comes to if the agent does not.
type Rejection struct {
	*chat.Loss
	// Refusal has the keys struck out.
	Refusal dialect.Error
}

// aboutRequest are the statuses by which a server finds fault with one request.
var aboutRequest = []int{
	http.StatusBadRequest, http.StatusNotFound, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity,
}

// rejection is nil unless the error is an agent's to deal with. One about the key or the quota is not.
func (r remote) rejection(e serverError) *Rejection {
	if !r.forAgent || !slices.Contains(aboutRequest, e.response.status) {
		return nil
	}
	s := r.setbackOf(e)
	if s.Fatal && !s.Misnamed {
		return nil
	}
	return &Rejection{Loss: &s.Loss, Refusal: r.passedOn(e, doubtfulRedraw).Refusal}
}
