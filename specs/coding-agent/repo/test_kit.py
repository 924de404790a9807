import unittest

import kit


class KitTest(unittest.TestCase):
    def test_slug(self) -> None:
        self.assertEqual(kit.slug("Hello, World!"), "hello-world")

    def test_shorten(self) -> None:
        self.assertEqual(kit.shorten("seventy", 7), "seventy")
        self.assertEqual(kit.shorten("seventeen", 7), "seve...")

    def test_pages(self) -> None:
        self.assertEqual([kit.pages(items, 10) for items in (0, 10, 11)], [0, 1, 2])

    def test_median(self) -> None:
        self.assertEqual(kit.median([9, 1, 5]), 5)
        self.assertEqual(kit.median([8, 1, 4, 2]), 3)
