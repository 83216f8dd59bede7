-- A LÖVE game that plays the modules listed in cases.lua. For the middle of each tick it saves what was drawn,
-- side by side in one picture, and prints the box, the point and the events.
local TICK, REACH = 1 / 60, 30

function love.errorhandler(message)
  io.stderr:write(debug.traceback(message))
  os.exit(1)
end

function love.load()
  for number, case in ipairs(require("cases")) do
    local actor = require(case.module).new()
    actor:update(0.2)
    actor:play(case.animation, true)
    local canvas, tick = love.graphics.newCanvas(2 * REACH * case.ticks, 2 * REACH), 0
    function actor.onEvent(event) print(number, "event", tick, event) end
    canvas:renderTo(function()
      while tick < case.ticks do
        actor:play(case.animation)
        actor:update(tick == 0 and TICK / 2 or TICK)
        actor:draw(REACH + 2 * REACH * tick, REACH)
        print(number, "box", actor:box("hit"))
        print(number, "point", actor:point(case.point))
        tick = tick + 1
      end
    end)
    print(number, "end", actor.finished, (actor.step.image:getFilter()))
    local file = assert(io.open(number .. ".rgba", "wb"))
    file:write(canvas:newImageData():getString())
    file:close()
  end
  love.event.quit()
end
