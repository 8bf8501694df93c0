import type { App } from "../app";

const PASSWORD = "kiln-Glaze-4417";

export const django: App = {
  name: "django-admin",
  setUp({ installed, run, port }) {
    const manage = [installed("python/bin/python"), "manage.py"];
    run(installed("python/bin/django-admin"), "startproject", "site_", ".");
    run(...manage, "migrate");
    const seed = `from django.contrib.auth.models import User, Group
User.objects.create_superuser("keeper", "keeper@example.com", "${PASSWORD}")
for number in range(12): User.objects.create(username=f"clerk{number}", is_staff=number % 3 == 0)
Group.objects.create(name="Packers")`;
    run(...manage, "shell", "-c", seed);
    return [...manage, "runserver", "--noreload", `127.0.0.1:${port}`];
  },
  async visit(page, url, look) {
    await page.goto(`${url}/admin/`);
    await page.getByLabel("Username").fill("keeper");
    await page.getByLabel("Password").fill(PASSWORD);
    await look("sign-in");
    await page.getByRole("button", { name: "Log in" }).click();
    await page.getByRole("link", { name: "Users", exact: true }).click();
    await look("list");
    await page.getByRole("link", { name: "clerk3" }).click();
    await page.locator("#id_user_permissions_from").scrollIntoViewIfNeeded();
    await look("form");
  },
};
