"""A Lua module for LÖVE 11: the frames, the animations and a small player, which need no other library."""

from collections.abc import Iterator

from core.exporters.frames.frame_list import printable
from core.exporters.frames.timelines import StepGeometry, decimal, poses_of, runs_of
from core.exporters.job.file_names import page_paths
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas, PlacedFrame
from core.model.animation import Step
from core.model.document import Document
from core.model.export_job import ExportJob

_HEADING = """\
-- Made by Spriteloom, for LÖVE 11.
--
--   local actor = require("this.module").new()   -- or new("walk")
--   function love.update(dt) actor:update(dt) end
--   function love.draw() actor:draw(x, y) end     -- then angle, sx, sy; the pivot is at (x, y)
--
-- Boxes and points are measured from the pivot, and angles are in radians, clockwise.

local sheet = {}
"""

_PLAYER = """
local folder = (...):gsub("%.", "/"):match("^.*/") or ""
for page, name in ipairs(sheet.images) do
  sheet.images[page] = love.graphics.newImage(folder .. name)
  sheet.images[page]:setFilter("nearest", "nearest")
end
for _, animation in pairs(sheet.animations) do
  for _, step in ipairs(animation) do
    step.image = sheet.images[step.page]
    step.quad = love.graphics.newQuad(step.x, step.y, step.w, step.h, step.image:getDimensions())
  end
end

local Actor = {}
Actor.__index = Actor

function sheet.new(name)
  return setmetatable({}, Actor):play(name or sheet.first)
end

-- The animation that is already playing goes on, unless `restart` is true.
function Actor:play(name, restart)
  local animation = sheet.animations[name] or error("there is no animation named " .. tostring(name), 2)
  if restart or animation ~= self.animation then
    self.name, self.animation, self.index, self.step = name, animation, 1, animation[1]
    self.time, self.cycles, self.finished, self.announced = 0, 0, false, false
  end
  return self
end

-- Calls actor.onEvent(event, actor), if it is set, for every step with an event that begins in this time.
function Actor:update(dt)
  self.time = self.time + dt
  while not self.finished do
    local animation, step = self.animation, self.step
    if not self.announced then
      self.announced = true
      if step.event and self.onEvent then self.onEvent(step.event, self) end
    elseif self.time + 1e-8 < step.duration then
      break
    elseif self.index == #animation and self.cycles + 1 == animation.repeats then
      self.finished = true
    else
      if self.index == #animation then self.cycles = self.cycles + 1 end
      self.time, self.index, self.announced = self.time - step.duration, self.index % #animation + 1, false
      self.step = animation[self.index]
    end
  end
end

function Actor:draw(x, y, angle, sx, sy)
  local step = self.step
  love.graphics.draw(step.image, step.quad, x or 0, y or 0, angle or 0, sx or 1, sy or sx or 1, step.ox, step.oy)
end

-- x, y, width and height; or nothing, if the frame that shows has no such box.
function Actor:box(name)
  local box = self.step.boxes and self.step.boxes[name]
  if box then return unpack(box) end
end

-- x, y, angle, and whether what hangs there is flipped top to bottom; or nothing.
function Actor:point(name)
  local point = self.step.points and self.step.points[name]
  if point then return point[1], point[2], math.rad(point[3]), point[4] end
end

return sheet
"""


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    steps, runs = atlas.frame_list.entries, runs_of(atlas.frame_list)
    poses = poses_of(document, job, steps)
    images = ", ".join(_quoted(path.name) for path in page_paths(job, len(atlas.pages)))
    lines = [_HEADING, f"sheet.images = {{{images}}}", f"sheet.first = {_quoted(runs[0].name)}", "sheet.animations = {"]
    for name, span, repeat in runs:
        lines.append(f"  [{_quoted(name)}] = {{\n    repeats = {repeat},{'' if repeat else ' -- for ever'}")
        lines += [f"    {{{', '.join(_fields(steps[n], atlas.regions[n], poses[n]))}}}," for n in span]
        lines.append("  },")
    return Output.of_text({job.output: "\n".join([*lines, "}", _PLAYER])})


def _fields(step: Step, region: PlacedFrame, pose: StepGeometry) -> Iterator[str]:
    numbers = {"page": region.page + 1, **region.rect._asdict(), "ox": -region.drawn.x, "oy": -region.drawn.y}
    yield from (f"{key} = {number}" for key, number in numbers.items())
    yield f"duration = {float(step.duration)}"
    if event := printable(step.event):
        yield f"event = {_quoted(event)}"
    boxes = {name: ", ".join(map(str, rect)) for name, rect in pose.boxes.items()}
    points = {name: ", ".join([*map(decimal, at[:3]), str(at.mirrored).lower()]) for name, at in pose.points.items()}
    for key, named in (("boxes", boxes), ("points", points)):
        if named:
            items = (f"[{_quoted(printable(name))}] = {{{values}}}" for name, values in named.items())
            yield f"{key} = {{{', '.join(items)}}}"


def _quoted(text: str) -> str:
    return '"' + "".join(f"\\{ord(each):03}" if each in '"\\' or each < " " else each for each in text) + '"'
