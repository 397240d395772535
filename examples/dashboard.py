"""Two lessons beside a widget and a figure of your own. Run: panel serve examples/dashboard.py"""

import holoviews as hv
import panel as pn

from mathviz.app.holoviz import LessonView, figure, widgets
from mathviz.models.loss_bowl import LossBowl
from mathviz.models.slope import Slope

bowl, slope = LossBowl(rate=0.1), Slope()
goal = pn.widgets.FloatSlider(label="Good enough loss", start=0.2, end=5, value=1)


def progress(readings, goal):
    return figure(bowl, "loss") * hv.HLine(goal).opts(color="green", line_dash="dotted")


curve = hv.DynamicMap(pn.bind(progress, bowl.live_readings(), goal))
pn.Column(
    pn.Row(LessonView(bowl, plot_height=340), LessonView(slope, plot_height=340)),
    pn.Row(pn.Column(widgets(bowl)["rate"], goal), curve.opts(framewise=True)),
).servable(title="My dashboard")
