"""Lesson 11 with a student's own video: change the name, click on the bob, and follow it."""

import numpy as np

from tests.lab import NOTEBOOKS
from tests.measure.films import film, pendulum, swing

# The middle of the bob's red pixels on the canvas, as a place on the page.
FIND_BOB = """canvas => {
  const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const box = canvas.getBoundingClientRect(), xs = [], ys = [];
  for (let i = 0; i < data.length; i += 4) {
    if (data[i] > 180 && data[i + 1] < 60 && data[i + 2] < 60) {
      xs.push(i / 4 % width);
      ys.push(Math.floor(i / 4 / width));
    }
  }
  const middle = values => values.sort((a, b) => a - b)[values.length >> 1] * box.width / width;
  return xs.length > 30 && [box.left + middle(xs), box.top + middle(ys)];
}"""


def test_click_on_the_bob_of_an_uploaded_video_leads_to_its_angles(lab):
    film(lab.folder / "swing.mp4", pendulum, np.arange(180) / 15, rotation=90)
    with lab.open(NOTEBOOKS / "11_a_real_pendulum.ipynb", run=False) as notebook:
        notebook.step_to("import numpy")
        notebook.edit("lesson.practice_video()", '"swing.mp4"')
        index = notebook.step_to("pk.pick_point")
        picker = notebook.explorer(index)
        place = notebook.page.wait_for_function(FIND_BOB, arg=picker.canvas.element_handle())
        with picker.new_motion():
            notebook.page.mouse.click(*place.json_value())
        assert np.hypot(*np.subtract([picker.value("x"), picker.value("y")], swing(0))) < 3

        picked = notebook.evaluate("repr(bob)")
        notebook.click_cell(index)
        notebook.step_to("pk.pick_point")
        assert notebook.evaluate("repr(bob)") == picked
        index = notebook.step_to("pk.track")
        assert "Found the bob in 180 of 180 frames." in notebook.explorer(index).text()
        assert notebook.cell(index).locator("progress").count() == 0
        notebook.step_to("lesson.free_swing")
        assert abs(float(notebook.evaluate("str(abs(angles[0]))").strip("'")) - 0.9) < 0.02
        assert notebook.problems == []
