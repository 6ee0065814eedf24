//! NumPy's arrays, through the buffer protocol.

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::Input;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::value_error;

/// A row for each ship: thrust, turn, fire and hyperspace. A button is pressed when above zero.
pub fn read_controls(py: Python, rows: &PyBuffer<f64>, ships: usize) -> PyResult<Vec<Controls>> {
    let values = rows.to_vec(py)?;
    let (rows, rest) = values.as_chunks();
    if rows.len() != ships || !rest.is_empty() {
        return Err(value_error(format!("expected {ships} actions, not {}", rows.len())));
    }
    if !values.iter().all(|value| value.is_finite()) {
        return Err(value_error("an action must be finite"));
    }
    Ok(rows.iter().map(controls_of).collect())
}

pub fn controls_of(&[thrust, turn, fire, hyperspace]: &[f64; 4]) -> Controls {
    let mut input = Input::new(thrust, turn, fire > 0.0);
    input.hyperspace = hyperspace > 0.0;
    input.into()
}
