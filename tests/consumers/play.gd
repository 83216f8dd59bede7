# Plays the exports that cases.json lists, and writes what shows in the middle of each tick to played.json.
extends SceneTree

const TICK = 1.0 / 60


func _initialize():
	await process_frame
	var played = []
	for case in JSON.parse_string(FileAccess.get_file_as_string("res://cases.json")):
		var resource = load(case.path)
		if resource is PackedScene:
			played.append(play_scene(resource.instantiate(), case))
		else:
			played.append(await play_frames(resource, case))
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(played))
	quit()


# An AnimatedSprite2D cannot be stepped by hand, and slips by a part of a game frame wherever durations differ.
# So the test runs the game at 32 fixed frames a tick.
func play_frames(frames, case):
	var sprite = AnimatedSprite2D.new()
	sprite.sprite_frames = frames
	sprite.centered = false
	sprite.offset = Vector2(case.offset[0], case.offset[1])
	root.add_child(sprite)
	sprite.play(case.animation)
	var ticks = []
	for tick in case.ticks:
		for part in 32:
			await process_frame
			if part == 15:
				ticks.append({"picture": picture(sprite)})
	sprite.free()
	return {"ticks": ticks}


# One animation is played before another, so that anything left over from it would show.
func play_scene(scene, case):
	var player = scene.get_node("AnimationPlayer")
	var sprite = scene.get_node("Sprite")
	var ticks = []
	var events = []
	player.callback_mode_method = AnimationMixer.ANIMATION_CALLBACK_MODE_METHOD_IMMEDIATE
	player.event.connect(func(event_name): events.append([ticks.size(), event_name]))
	root.add_child(scene)
	if player.current_animation != case.animation:
		player.advance(0)
		player.advance(0.2)
		events.clear()
		player.play(case.animation)
	player.advance(0)
	for tick in case.ticks:
		player.advance(TICK if tick else TICK / 2)
		ticks.append({"picture": picture(sprite), "box": box(scene), "point": point(scene), "rings": rings(scene)})
	var nearest = scene.texture_filter == CanvasItem.TEXTURE_FILTER_NEAREST and not sprite.texture_filter
	scene.free()
	return {"ticks": ticks, "events": events, "nearest": nearest}


func picture(sprite):
	var texture = sprite.sprite_frames.get_frame_texture(sprite.animation, sprite.frame)
	var corner = sprite.to_global(sprite.offset - texture.get_size() / 2 * int(sprite.centered) + texture.margin.position)
	var image = texture.get_image()
	image.convert(Image.FORMAT_RGBA8)
	return [corner.x, corner.y, image.get_width(), image.get_data().hex_encode()]


func box(scene):
	var node = scene.get_node("Boxes/hit/Shape")
	if node.disabled:
		return null
	var rect = node.global_transform * node.shape.get_rect()
	return [rect.position.x, rect.position.y, rect.size.x, rect.size.y]


func point(scene):
	var node = scene.get_node("Points").get_child(0)
	if not node.visible:
		return null
	return [Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN].map(func(at): return pair(node.to_global(at)))


# The convex shapes that the physics engine was given.
func rings(scene):
	var area = scene.get_node("Outline")
	var found = []
	for id in area.get_shape_owners():
		for number in area.shape_owner_get_shape_count(id):
			found.append(Array(area.shape_owner_get_shape(id, number).points).map(pair))
	return found


func pair(vector):
	return [vector.x, vector.y]
