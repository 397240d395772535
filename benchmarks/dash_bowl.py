"""The loss bowl in Dash, with `Patch` updates: the same data, plots, controls and status.

Usage: python -m benchmarks.dash_bowl PORT
"""

import sys
from typing import Any

import numpy as np
import plotly.graph_objects as go
from dash import Dash, Input, Output, Patch, State, callback, ctx, dcc, html

from mathviz.core.descent.gradient_descent import descend, plain
from mathviz.core.losses import mse, mse_gradient
from mathviz.models.loss_bowl import LossBowl

MODEL = LossBowl()
X, Y = MODEL.problem.scaling.design(MODEL.points.x), MODEL.points.y
POINTS = X[:, 1]
ORANGE = "#c53e08"


def figure(traces: list[Any], title: str, height: int, **axes: Any) -> go.Figure:
    margin = {"l": 50, "r": 10, "t": 30, "b": 40}
    layout = {"template": "plotly_white", "showlegend": False, "margin": margin, **axes}
    return go.Figure(traces, {"title": title, "height": height, **layout})


def figures() -> list[go.Figure]:
    w0, w1 = np.linspace(-4, 5, 60), np.linspace(-2, 4, 40)
    z = [[mse(X, Y, np.array([a, b])) ** 0.5 for a in w0] for b in w1]
    best = MODEL.problem.bowl.minimum
    run = {"mode": "lines+markers", "line": {"color": ORANGE}}
    bowl = [
        go.Contour(x=w0, y=w1, z=z, colorscale="Blues_r", showscale=False, ncontours=13),
        go.Scatter(**run),
        go.Scatter(x=best[:1], y=best[1:], mode="markers+text", text=["Best fit"]),
    ]
    line = [
        go.Scatter(mode="lines", line={"color": ORANGE, "width": 1}),
        go.Scatter(x=POINTS, mode="lines", line={"color": ORANGE}),
        go.Scatter(x=POINTS, y=X @ best, mode="lines", line={"dash": "dash"}),
        go.Scatter(x=POINTS, y=Y, mode="markers"),
    ]
    square = {"xaxis": {"range": [-4, 5]}, "yaxis": {"range": [-2, 4], "scaleanchor": "x"}}
    curve = {"xaxis": {"range": [0, 50]}, "yaxis": {"type": "log", "range": [-1.5, 1.5]}}
    return [
        figure(bowl, "Every line is a point", 460, **square),
        figure(line, "The line at this step", 240, yaxis={"range": [-2, 6]}),
        figure([go.Scatter(**run)], "Loss so far", 220, **curve),
    ]


@callback(
    Output("bowl", "figure"),
    Output("line", "figure"),
    Output("loss", "figure"),
    Output("status", "children"),
    Output("state", "data"),
    Input("step", "n_clicks"),
    Input("reset", "n_clicks"),
    Input("bowl", "clickData"),
    Input("rate", "value"),
    State("state", "data"),
)
def update(_step: int, _reset: int, click: Any, rate: float, state: dict[str, Any]) -> Any:
    if ctx.triggered_id == "bowl":
        state["start"] = [click["points"][0][axis] for axis in "xy"]
    state["step"] = (
        0 if ctx.triggered_id == "reset" else state["step"] + (ctx.triggered_id == "step")
    )
    start = np.array(state["start"])
    path = descend(lambda w: mse_gradient(X, Y, w), start, plain(rate), state["step"])
    losses = [mse(X, Y, w) for w in path]
    fitted = X @ path[-1]

    bowl, line, loss = Patch(), Patch(), Patch()
    bowl["data"][1].update({"x": path[:, 0].tolist(), "y": path[:, 1].tolist()})
    gaps = [value for pair in zip(Y, fitted, strict=True) for value in (*pair, None)]
    line["data"][0].update({"x": np.repeat(POINTS, 3).tolist(), "y": gaps})
    line["data"][1]["y"] = fitted.tolist()
    loss["data"][0]["y"] = losses
    return bowl, line, loss, f"Step {state['step']}. Loss {losses[-1]:.3g}.", state


def main() -> None:
    bowl, line, loss = (
        dcc.Graph(id=name, figure=made, config={"displayModeBar": False})
        for name, made in zip(("bowl", "line", "loss"), figures(), strict=True)
    )
    rate = dcc.Slider(0.01, 0.5, 0.005, value=MODEL.rate, marks=None, updatemode="drag", id="rate")
    app = Dash()
    app.layout = [
        html.H1("How does a model find its best line?"),
        html.Div(
            [bowl, html.Div([line, loss]), html.Div([html.Label("Learning rate η"), rate])],
            style={"display": "grid", "gridTemplateColumns": "600px 400px 300px"},
        ),
        html.Button("Reset", id="reset"),
        html.Button("Step", id="step"),
        html.P(id="status"),
        dcc.Store(id="state", data={"start": MODEL.start.tolist(), "step": MODEL.step}),
    ]
    app.run(host="127.0.0.1", port=int(sys.argv[1]))


if __name__ == "__main__":
    main()
