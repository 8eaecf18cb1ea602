def test_an_organiser_imports_and_prints_and_a_guest_claims(stack, new_context):
    pk = stack.run(
        """
        event = Event.objects.create(name="Spring Meetup", slug="roster-day", access="roster")
        event.organisers.add(User.objects.get(username=username))
        event.pk
        """,
        username=stack.username,
    )
    desk = new_context().new_page()
    desk.goto(f"{stack.url}/admin/core/event/{pk}/roster/")
    desk.fill("[name=username]", stack.username)
    desk.fill("[name=password]", stack.password)
    desk.press("[name=password]", "Enter")
    rows = "Name,Lab,Status\nZoë Müller,Lagoon,paid\nPat Gone,,refunded\n".encode()
    desk.set_input_files("[name=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": rows})
    desk.get_by_role("button", name="Preview").click()
    desk.wait_for_url("**/roster/*/")
    desk.get_by_label("Organisation").select_option("1")
    desk.get_by_role("cell", name="Lagoon").wait_for()
    desk.get_by_role("button", name="Import").click()
    desk.get_by_role("button", name="Make slips").click()
    code = desk.locator("article code").inner_text()
    desk.wait_for_load_state()
    desk.emulate_media(media="print")
    assert not desk.get_by_role("button", name="Print").is_visible()

    phone = new_context().new_page()
    phone.goto(f"{stack.url}/e/roster-day/sign-in/#{code}", wait_until="networkidle")
    assert stack.run("event.attendees.get().user_id") is None
    phone.press("[name=code]", "Enter")
    phone.wait_for_url("**/me/**")
    assert phone.input_value("[name=organisation]") == "Lagoon"
